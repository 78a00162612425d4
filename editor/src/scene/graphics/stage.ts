import {
  type Camera,
  LinearSRGBColorSpace,
  Mesh,
  PlaneGeometry,
  Scene,
  ShaderMaterial,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { Status } from "../api";
import type { Lens } from "../cameras/lens";
import { setDraft } from "./materials";
import { COPY_FRAGMENT, COPY_VERTEX } from "./shaders";
import { Shadows } from "./shadows";
import { createSky } from "./sky";

const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;

export interface Frame {
  /** Pixels drawn for each CSS pixel. */
  scale: number;
  /** Smooth edges and soft shadows. A GPU always has them. */
  isFine: boolean;
  mayRedrawShadows: boolean;
}

export interface Cost {
  calls: number;
  triangles: number;
}

/** Whether WebGL is missing, emulated on the processor, or real. */
function probe(): "none" | "software" | "gpu" {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return "none";
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return SOFTWARE.test(String(name)) ? "software" : "gpu";
}

/** The canvas and its passes. Without WebGL it holds a scene all the same, and draws nothing. */
export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly scene = new Scene();
  readonly isSoftware: boolean;
  readonly shadows: Shadows;
  /** Of the latest pass of each sort. */
  private readonly costs: Record<"view" | "shadow", Cost> = {
    view: { calls: 0, triangles: 0 },
    shadow: { calls: 0, triangles: 0 },
  };
  graphics: Status["graphics"] = "unsupported";

  private renderer: WebGLRenderer | null = null;
  private fence: WebGLSync | null = null;
  private size = "";
  /** A software renderer smooths edges only in fine frames, so they go through a target of their own. */
  private readonly smooth = new WebGLRenderTarget(1, 1, { samples: 4, resolveDepthBuffer: false });
  private readonly copy = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      vertexShader: COPY_VERTEX,
      fragmentShader: COPY_FRAGMENT,
      uniforms: { picture: { value: this.smooth.texture } },
      depthTest: false,
    }),
  );

  constructor(graphicsChanged: () => void) {
    const device = probe();
    this.isSoftware = device !== "gpu";
    this.shadows = new Shadows(this.isSoftware ? 2048 : 4096);
    this.scene.add(createSky());
    this.copy.frustumCulled = false;
    const options = { antialias: !this.isSoftware, alpha: false };
    const context = device === "none" ? null : (this.canvas.getContext("webgl2", options) as WebGL2RenderingContext);
    if (!context) return;

    this.graphics = "ok";
    this.renderer = new WebGLRenderer({ canvas: this.canvas, context });
    this.renderer.outputColorSpace = LinearSRGBColorSpace; // the shaders write display colours themselves
    this.renderer.info.autoReset = false;
    this.canvas.addEventListener("webglcontextlost", () => {
      this.graphics = "lost";
      this.fence = null;
      graphicsChanged();
    });
    // three.js has set itself up again by now, and uploads every geometry anew from the arrays that we keep.
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.graphics = "ok";
      this.shadows.isStale = true;
      this.size = "";
      graphicsChanged();
    });
  }

  /** Of a whole frame, with its shadows. */
  get cost(): Cost {
    const { view, shadow } = this.costs;
    return { calls: view.calls + shadow.calls, triangles: view.triangles + shadow.triangles };
  }

  get geometries(): number {
    return this.renderer?.info.memory.geometries ?? 0;
  }

  /** Whether the last frame is still being drawn. */
  isBusy(): boolean {
    const gl = this.renderer?.getContext() as WebGL2RenderingContext | undefined;
    if (!gl || !this.fence || gl.isContextLost()) return false;
    if (gl.getSyncParameter(this.fence, gl.SYNC_STATUS) !== gl.SIGNALED) return true;
    gl.deleteSync(this.fence);
    this.fence = null;
    return false;
  }

  /** `beforePass` may trim what is drawn to what that pass needs. */
  draw(lens: Lens, frame: Frame, beforePass: (pass: "view" | "shadow") => void): void {
    const { renderer, scene, shadows } = this;
    if (!renderer || this.graphics !== "ok") return;
    const gl = renderer.getContext() as WebGL2RenderingContext;
    if (gl.isContextLost()) return;
    const pass = (name: "view" | "shadow", draw: () => void) => {
      beforePass(name);
      renderer.info.reset();
      draw();
      const { calls, triangles } = renderer.info.render;
      this.costs[name] = { calls, triangles };
    };
    const isFirst = this.resize(renderer, lens, frame.scale);
    if (isFirst || (shadows.isStale && frame.mayRedrawShadows)) pass("shadow", () => shadows.draw(renderer, scene));
    shadows.seenFrom(lens.camera.position);
    setDraft(this.isSoftware && !frame.isFine);
    pass("view", () => this.drawView(renderer, lens.camera, this.isSoftware && frame.isFine));
    if (this.fence) gl.deleteSync(this.fence);
    this.fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  private drawView(renderer: WebGLRenderer, camera: Camera, isSmoothed: boolean): void {
    if (isSmoothed) this.smooth.setSize(this.canvas.width, this.canvas.height);
    renderer.setRenderTarget(isSmoothed ? this.smooth : null);
    renderer.render(this.scene, camera);
    if (!isSmoothed) return;
    renderer.setRenderTarget(null);
    renderer.render(this.copy, camera);
  }

  /** True for a context's first frame. */
  private resize(renderer: WebGLRenderer, lens: Lens, scale: number): boolean {
    const [width, height] = [lens.width, lens.height].map((side) => Math.max(1, Math.round(side * scale)));
    const [before, size] = [this.size, `${width}x${height}`];
    if (size !== before) renderer.setSize(width as number, height as number, false);
    this.size = size;
    return !before;
  }
}
