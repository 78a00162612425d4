import {
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  OrthographicCamera,
  RedFormat,
  type Scene,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { atmosphere, materials } from "./materials";

/** Objects on this layer cast shadows. */
export const CASTERS = 1;
const SMALLEST_RADIUS_M = 72;
const LARGEST_RADIUS_M = 1200;
const RADIUS_STEP = 1.4;
const TO_TEXTURE = new Matrix4().makeScale(0.5, 0.5, 0.5).setPosition(0.5, 0.5, 0.5);

/** The sun's one shadow map. It is drawn again only when the land changes or the view has left its middle. */
export class Shadows {
  isStale = true;
  private readonly camera = new OrthographicCamera();
  private readonly target: WebGLRenderTarget;
  private readonly centre = new Vector3();
  private radius = SMALLEST_RADIUS_M;

  constructor(private readonly size: number) {
    const depthTexture = new DepthTexture(size, size);
    depthTexture.compareFunction = LessEqualCompare;
    depthTexture.minFilter = depthTexture.magFilter = LinearFilter;
    this.target = new WebGLRenderTarget(size, size, { depthTexture, format: RedFormat });
    this.camera.layers.set(CASTERS);
    atmosphere.shadowMap.value = depthTexture;
  }

  cover(centre: Vector3, reach: number): void {
    const steps = Math.ceil(Math.log(Math.max(1, reach / SMALLEST_RADIUS_M)) / Math.log(RADIUS_STEP));
    const radius = Math.min(LARGEST_RADIUS_M, SMALLEST_RADIUS_M * RADIUS_STEP ** steps);
    if (radius === this.radius && centre.distanceTo(this.centre) < radius / 8) return;
    this.radius = radius;
    this.centre.copy(centre);
    this.isStale = true;
  }

  draw(renderer: WebGLRenderer, scene: Scene): void {
    const { camera, radius } = this;
    const texel = (2 * radius) / this.size;
    const depth = 2 * radius + 400;
    Object.assign(camera, { left: -radius, right: radius, top: radius, bottom: -radius, near: -depth, far: depth });
    camera.updateProjectionMatrix();
    camera.position.copy(atmosphere.sun.value);
    camera.lookAt(0, 0, 0);
    // Moving by whole texels keeps the edges of shadows from crawling.
    camera.position.copy(this.centre).applyQuaternion(camera.quaternion.clone().invert());
    camera.position.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(camera.quaternion);
    atmosphere.shadowTexel.value.set(texel, 1 / this.size);

    scene.overrideMaterial = materials.caster;
    renderer.setRenderTarget(this.target);
    renderer.render(scene, camera);
    scene.overrideMaterial = null;
    this.isStale = false;
  }

  /** Lets the shaders find their place in the map from their offset to this eye. */
  seenFrom(eye: Vector3): void {
    atmosphere.toShadow.value
      .makeTranslation(eye)
      .premultiply(this.camera.matrixWorldInverse)
      .premultiply(this.camera.projectionMatrix)
      .premultiply(TO_TEXTURE);
  }
}
