// Copies a V3 package, and passes each FlowFile through the three Thrift protocols.
using Ffgen;

await using var reader = new PackageReader(Console.OpenStandardInput());
await using var writer = new PackageWriter(Console.OpenStandardOutput());
await foreach (FlowFile flowFile in reader.ReadFlowFilesAsync())
{
    FlowFile relayed = flowFile;
    foreach (Protocol protocol in Enum.GetValues<Protocol>())
    {
        relayed = ThriftCodec.Decode<FlowFile>(relayed.Encode(protocol), protocol);
    }
    await writer.WriteAsync(relayed);
}
