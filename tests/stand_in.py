"""A hosted model's server on loopback. It speaks OpenAI's, Anthropic's, Gemini's and Ollama's formats."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    status: int = 200
    cut_off: bool = False
    hangs: bool = False


def _wrapped(path, reply):
    if "/messages" in path:
        usage = {"input_tokens": 1, "output_tokens": 1}
        content = [{"type": "text", "text": reply.text}]
        return {
            "id": "1",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": content,
            "stop_reason": "end_turn",
            "usage": usage,
        }
    if "generateContent" in path:
        usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
        content = {"role": "model", "parts": [{"text": reply.text}]}
        return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}
    message = {"role": "assistant", "content": reply.text}
    if "/api/" in path:
        return {
            "model": "m",
            "message": message,
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 1,
            "eval_count": 1,
        }
    choice = {"index": 0, "message": message, "finish_reason": "length" if reply.cut_off else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


class StandIn(ThreadingHTTPServer):
    """Set `answer` to a function from a request's body to a Reply; `requests` holds the bodies."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = lambda body: Reply(status=500)
        self.requests = []
        self.closing = threading.Event()

    @property
    def environment(self):
        url = f"http://127.0.0.1:{self.server_port}"
        addresses = {f"{provider}_API_BASE": url for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "OLLAMA")}
        keys = {f"{provider}_API_KEY": "secret-test-key" for provider in ("OPENAI", "ANTHROPIC", "GEMINI")}
        return addresses | keys | {"OPENAI_BASE_URL": url, "ANTHROPIC_BASE_URL": url, "NO_PROXY": "127.0.0.1"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/api/show"):  # Ollama's description of a model
            self._send(200, {"template": "", "model_info": {}})
            return
        self.server.requests.append(body)
        reply = self.server.answer(body)
        if reply.hangs:
            self.server.closing.wait(10)
        error = {"error": {"message": f"refused for {self.headers.get('Authorization')}", "type": "error"}}
        self._send(reply.status, _wrapped(self.path, reply) if reply.status == 200 else error)

    def _send(self, status, document):
        payload = json.dumps(document).encode()
        with suppress(OSError):  # the client may have timed out
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *_):
        pass


@contextmanager
def running_stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
