import { Frustum, Matrix4, PerspectiveCamera, Ray, Vector3 } from "three";

export type Pixel = readonly [number, number];

/** The camera as optics: between places in the scene and CSS pixels of the view. */
export class Lens {
  readonly camera = new PerspectiveCamera(45);
  readonly frustum = new Frustum();
  width = 1;
  height = 1;

  /** Call after changing the camera or the size. */
  refresh(): void {
    const { camera } = this;
    camera.aspect = this.width / this.height;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const whole = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(whole);
  }

  get middle(): Pixel {
    return [this.width / 2, this.height / 2];
  }

  /** Pixels that one metre takes up at a distance of one metre. */
  get focalLength(): number {
    return this.height / 2 / Math.tan((this.camera.fov * Math.PI) / 360);
  }

  metresAPixel(place: Vector3): number {
    return place.distanceTo(this.camera.position) / this.focalLength;
  }

  rayThrough([x, y]: Pixel): Ray {
    const direction = new Vector3(x - this.width / 2, this.height / 2 - y, -this.focalLength);
    return new Ray(this.camera.position.clone(), direction.applyQuaternion(this.camera.quaternion).normalize());
  }

  /** Null behind the camera. It may lie outside the view. */
  pixelOf(place: Vector3): Pixel | null {
    const seen = place.clone().applyMatrix4(this.camera.matrixWorldInverse);
    return seen.z < -this.camera.near ? this.flatten(seen) : null;
  }

  shows(pixel: Pixel | null): pixel is Pixel {
    return !!pixel && pixel[0] >= 0 && pixel[1] >= 0 && pixel[0] <= this.width && pixel[1] <= this.height;
  }

  /** A line on screen, in several runs if parts of it pass behind the camera. */
  trace(line: readonly Vector3[]): Pixel[][] {
    const runs: Pixel[][] = [];
    const limit = -this.camera.near;
    let before: Vector3 | null = null;
    for (const place of line) {
      const seen = place.clone().applyMatrix4(this.camera.matrixWorldInverse);
      const [isAhead, wasAhead] = [seen.z < limit, !!before && before.z < limit];
      if (isAhead && !wasAhead) runs.push([]);
      if (before && isAhead !== wasAhead) {
        runs.at(-1)?.push(this.flatten(before.clone().lerp(seen, (limit - before.z) / (seen.z - before.z))));
      }
      if (isAhead) runs.at(-1)?.push(this.flatten(seen));
      before = seen;
    }
    return runs;
  }

  private flatten(seen: Vector3): Pixel {
    const scale = this.focalLength / -seen.z;
    return [this.width / 2 + seen.x * scale, this.height / 2 - seen.y * scale];
  }
}
