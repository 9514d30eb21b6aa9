"""Usage: trim_idl.py FILE TYPE

Prints a type of a Thrift file and those that it uses. Compiling all of Hive's takes too long.
"""

import pathlib
import re
import sys

source = re.sub(
    r"/\*.*?\*/|//[^\n]*|#[^\n]*", "", pathlib.Path(sys.argv[1]).read_text(), flags=re.S
)
definitions = {m[1]: m[0] for m in re.finditer(r"(?:struct|union|enum)\s+(\w+)\s*{[^}]*}", source)}
used = [sys.argv[2]]
for name in used:
    used += (definitions.keys() & re.findall(r"\w+", definitions[name])) - set(used)
print("\n".join(text for name, text in definitions.items() if name in used))
