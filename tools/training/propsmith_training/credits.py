"""Writes the credits that the corpus's licences ask for, as Markdown."""

import csv
import sys
from collections import defaultdict
from pathlib import Path


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def corpus_credits(corpus: Path) -> str:
    """Every source with its licence, every named creator, and the notices in `licences/`."""
    creators: dict[str, set[str]] = defaultdict(set)
    for mesh in _table(corpus / "index.tsv"):
        if mesh["creator"]:
            creators[mesh["source"]].add(mesh["creator"])
    lines = [
        "# Credits",
        "",
        "These weights were trained on meshes from the sources below. The meshes were rescaled, sampled and warped,",
        "and none is included. The creators do not endorse this work.",
        "",
        "Licence texts: <https://spdx.org/licenses/>, under the identifiers given.",
        "",
    ]
    for source in _table(corpus / "sources.tsv"):
        name = source["source"]
        credit = source["credit"].replace(" (creator column of index.tsv)", "")
        named = f" Creators: {'; '.join(sorted(creators[name]))}." if creators[name] else ""
        lines.append(f"- **{name}**: {credit}. {source['licence']}. Origin: {source['published']}.{named}")
    for notice in sorted((corpus / "licences").iterdir()):
        lines += ["", f"## Notice: {notice.stem}", "", notice.read_text(encoding="utf-8").strip()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(corpus_credits(Path(sys.argv[1])))
