"""What a file says that it holds, checked before trimesh or NumPy sets out to read it all."""

import re
import zipfile
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from shapewalk_hf.limits import LARGEST_FILE, check_count, check_geometry

HEADER = 2**20
STL_HEADER, STL_TRIANGLE = 84, 50


def check_declared(path: Path, suffix: str) -> None:
    check_count(size := path.stat().st_size, LARGEST_FILE, "bytes")
    with path.open("rb") as file:
        start = file.read(HEADER)
    if suffix == ".ply":
        counts = dict(re.findall(rb"element\s+(\w+)\s+(\d+)", start.partition(b"end_header")[0]))
        check_geometry(int(counts.get(b"vertex", 0)), int(counts.get(b"face", 0)))
    elif suffix == ".off" and (found := re.search(rb"OFF\s+(\d+)\s+(\d+)", re.sub(rb"#.*", b"", start))):
        check_geometry(int(found[1]), int(found[2]))
    elif suffix == ".stl":
        if STL_HEADER + STL_TRIANGLE * (count := int.from_bytes(start[80:STL_HEADER], "little")) == size:
            check_geometry(triangles=count)
    elif suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            check_count(sum(member.file_size for member in archive.infolist()), LARGEST_FILE, "bytes when unpacked")
    elif suffix == ".dae":
        objects, triangles = _collada_counts(ElementTree.parse(path).getroot())
        check_geometry(triangles=triangles, objects=objects)


def _collada_counts(root: ElementTree.Element) -> tuple[int, int]:
    """Nodes and faces, with every instance counted. A few lines can nest millions."""
    by_url = {f"#{element.get('id')}": element for element in root.iter()}

    @cache
    def counts(element: ElementTree.Element) -> tuple[int, int]:
        tag = element.tag.rpartition("}")[2]
        if tag in ("triangles", "polylist", "polygons", "tristrips", "trifans"):
            return 0, max(int(element.get("count", 0)), 0)
        url = element.get("url", "") if tag in ("instance_node", "instance_geometry") else ""
        inner = [counts(child) for child in ([by_url[url]] if url in by_url else element)]
        return (tag == "node") + sum(nodes for nodes, _ in inner), sum(faces for _, faces in inner)

    return max(map(counts, root.iterfind(".//{*}visual_scene")), default=(0, 0))
