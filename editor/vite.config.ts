import { defineConfig } from "vite";

const SERVER = { target: "http://127.0.0.1:8000", ws: true };

export default defineConfig({
  base: "./",
  build: {
    outDir: "../api/bundle",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    // The content security policy allows only files of our own, and no data: addresses for scripts.
    assetsInlineLimit: 0,
  },
  server: { host: "127.0.0.1", proxy: { "/v1": SERVER, "/health": SERVER } },
});
