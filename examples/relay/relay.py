"""Copies a V3 package, and passes each FlowFile through the three Thrift protocols."""

import sys

import ffgen

writer = ffgen.PackageWriter(sys.stdout.buffer)
for flow_file in ffgen.PackageReader(sys.stdin.buffer).flow_files():
    relayed = flow_file
    for protocol in ffgen.Protocol:
        relayed = ffgen.FlowFile.decode(relayed.encode(protocol), protocol)
    writer.write(relayed)
