"""As much of the Hugging Face Hub as its real clients need to push and pull, in memory and on loopback."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_dummy"
LARGE = (".safetensors", ".parquet")


def digest(content):
    return hashlib.sha256(content).hexdigest()


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})
    branches: dict = field(default_factory=lambda: {"main": "0" * 40})

    @property
    def files(self):
        return self.commits[self.branches["main"]]


class Refusal(Exception):
    pass


class StandIn(ThreadingHTTPServer):
    """`dropping` cuts the connection of every large upload."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.repositories, self.blobs, self.requests, self.dropping = {}, {}, [], False
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(f"{self.command} {path}")
        if self.command == "PUT" and self.server.dropping:
            self.close_connection = True
            return
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, (content, headers) = 200, self.route(path)
        except Refusal as refusal:
            status, code = refusal.args
            content, headers = {"error": code}, {"X-Error-Code": code}
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        if status == 200 and (wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            status, content = 206, content[int(wanted[1]) : int(wanted[2] or len(content)) + 1]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    @property
    def signed_in(self):
        return self.headers.get("Authorization") == f"Bearer {TOKEN}"

    def route(self, path):
        if path.startswith("/blobs/"):
            self.server.blobs[digest(self.body)] = self.body
            return {}, {}
        if path == "/api/validate-yaml":
            return {}, {}
        if path == "/api/repos/create":
            return self.create(json.loads(self.body)), {}
        found = re.fullmatch(
            r"(?:/api)?(?:/(models|datasets))?/([^/]+/[^/]+?)(?:\.git)?(?:/([\w-]+)/([^/]+)/?(.*))?", path
        )
        if not found:
            raise Refusal(404, "RepoNotFound")
        kind, name, verb, revision, rest = found.groups()
        repository = self.server.repositories.get((kind or "models", name))
        if repository is None or (not self.signed_in and (repository.private or verb in ("preupload", "commit"))):
            raise Refusal(404 if self.signed_in else 401, "RepoNotFound")
        if verb == "info":
            wanted = json.loads(self.body)["objects"]
            upload = {"upload": {"href": f"{self.server.url}/blobs/new"}}
            return {"transfer": "basic", "objects": [blob | {"actions": upload} for blob in wanted]}, {}
        if verb == "branch":
            repository.branches.setdefault(revision, repository.branches["main"])
            return {}, {}
        commit = repository.branches.get(revision or "main", revision)
        if commit not in repository.commits:
            raise Refusal(404, "RevisionNotFound")
        files = repository.commits[commit]
        if verb == "resolve":
            if rest not in files:
                raise Refusal(404, "EntryNotFound")
            return files[rest], {"ETag": f'"{digest(files[rest])}"', "X-Repo-Commit": commit}
        if verb == "commit":
            return self.commit(repository, revision, name), {}
        return self.describe(verb, name, commit, files, rest), {}

    def create(self, request):
        if not self.signed_in:
            raise Refusal(401, "Invalid credentials in Authorization header")
        kind, name = f"{request.get('type') or 'model'}s", f"{request['organization']}/{request['name']}"
        private = request.get("private") or request.get("visibility") == "private"
        self.server.repositories.setdefault((kind, name), Repository(private))
        return {"url": f"{self.server.url}/{'datasets/' * (kind == 'datasets')}{name}"}

    def commit(self, repository, branch, name):
        files = dict(repository.commits[repository.branches[branch]])
        for line in map(json.loads, self.body.splitlines()[1:]):
            key, value = line["key"], line["value"]
            if key == "deletedFile":
                del files[value["path"]]
            else:
                files[value["path"]] = (
                    base64.b64decode(value["content"]) if key == "file" else self.server.blobs[value["oid"]]
                )
        commit = repository.branches[branch] = digest(self.body + repository.branches[branch].encode())[:40]
        repository.commits[commit] = files
        return {"commitUrl": f"{self.server.url}/{name}/commit/{commit}", "commitOid": commit}

    def describe(self, verb, name, commit, files, folder):
        entries = {path: {"type": "file", "size": len(files[path]), "oid": digest(files[path])[:40]} for path in files}
        entries |= {path.rpartition("/")[0]: {"type": "directory", "oid": "0" * 40} for path in files if "/" in path}
        if verb == "preupload":
            paths = [file["path"] for file in json.loads(self.body)["files"]]
            modes = {path: "lfs" if path.endswith(LARGE) else "regular" for path in paths}
            return {
                "files": [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]
            }
        if verb == "paths-info":
            return [entries[path] | {"path": path} for path in parse_qs(self.body.decode())["paths"] if path in entries]
        if verb == "tree":
            if folder and folder not in entries:
                raise Refusal(404, "EntryNotFound")
            deep = "recursive=true" in self.path.lower()
            below = [path for path in entries if path.startswith(f"{folder}/" * bool(folder))]
            return [entries[path] | {"path": path} for path in below if deep or path.rpartition("/")[0] == folder]
        return {"id": name, "sha": commit, "siblings": [{"rfilename": path} for path in files]}
