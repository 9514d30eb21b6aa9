using System.Buffers;
using Kinds;

namespace Ffgen.Tests;

/// <summary>The hot paths allocate their results and nothing else.</summary>
public static class AllocationTests
{
    private static readonly FlowFileRequest Request = new() { Id = 1, FlowFile = Samples.Typical };

    public static void EncodingIntoABufferAllocatesNothing()
    {
        var buffer = new ArrayBufferWriter<byte>(1 << 20);
        Tree tree = new Random(6).NextTree();
        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            Check.Equal(0, Check.Allocated(() => Request.Encode(buffer, protocol)));
            Check.Equal(0, Check.Allocated(() => tree.Encode(buffer, protocol)));
        }

        Check.Equal(0, Check.Allocated(() => Package.Pack(Request.FlowFile!, buffer, Format.V3)));
        Check.Equal(0, Check.Allocated(() => Package.Pack(Request.FlowFile!, buffer, Format.V2)));
    }

    // Beyond the bytes that it copies, a decode needs a table of ten attributes and five objects.
    public static void DecodingAFlowFileAllocatesLittleMoreThanItsBytes()
    {
        const int Overhead = 448;
        foreach (Protocol protocol in new[] { Protocol.Binary, Protocol.Compact })
        {
            byte[] bytes = Request.Encode(protocol);
            Check.AtMost(bytes.Length + Overhead, Check.Allocated(() => ThriftCodec.Decode<FlowFileRequest>(bytes, protocol)));
            Check.AtMost(bytes.Length + Overhead - 1024, Check.Allocated(() => ThriftCodec.Borrow<FlowFileRequest>(bytes, protocol)));
        }

        (byte[] json, byte[] package) = (Request.Encode(Protocol.Json), Package.Pack(Request.FlowFile!));
        Check.AtMost(json.Length + Overhead, Check.Allocated(() => ThriftCodec.Decode<FlowFileRequest>(json, Protocol.Json)));
        Check.AtMost(package.Length + Overhead, Check.Allocated(() => Package.UnpackFirst(package, out _)));
    }

    public static void DecodingAUsersTypeAllocatesWhatMakingItDoes()
    {
        static Tree Make() => new() { Leaf = new() { Text = new('a', 20) }, Flags = new(2) { true, false } };
        foreach (Protocol protocol in Enum.GetValues<Protocol>())
        {
            byte[] bytes = Make().Encode(protocol);
            Check.AtMost(Check.Allocated(() => Make()), Check.Allocated(() => ThriftCodec.Decode<Tree>(bytes, protocol)));
        }
    }

    public static void ALookupOrAShorterValueAllocatesNothing()
    {
        byte[] package = Package.Pack(Request.FlowFile!);
        long unpacking = Check.Allocated(() => Package.UnpackFirst(package, out _));
        Check.Equal(unpacking, Check.Allocated(() =>
        {
            Attributes attributes = Package.UnpackFirst(package, out _).Attributes;
            Check.That(attributes.ContainsKey("attribute.9") && attributes.TryGetUtf8("attribute.0"u8, out _));
            attributes["attribute.5"] = "edited";
        }));
    }

    public static void StreamingDoesNotDependOnTheContent()
    {
        foreach (Format format in Enum.GetValues<Format>())
        {
            byte[] package = Package.Pack(new FlowFile(Samples.Small.Attributes, new byte[16 << 20]), format);
            Check.AtMost(1 << 20, Check.Allocated(() => new PackageWriter(Stream.Null, format).Write(new PackageReader(new MemoryStream(package), format).Read()!)));
        }
    }
}
