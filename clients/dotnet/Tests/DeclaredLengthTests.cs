using System.Formats.Tar;
using System.Text;
using Ffgen.Wire;
using Kinds;

namespace Ffgen.Tests;

/// <summary>Each input declares 48 MiB or a million elements, which the limits allow, and then ends.</summary>
public static class DeclaredLengthTests
{
    private const int Declared = 48 << 20;
    private const int MostBytes = 1 << 20;

    // Each row is the content, the count of attributes, a key and a list; or a string, a list, a set and a map.
    private static readonly (Protocol, string[] FlowFiles, string[] Trees)[] Values =
    [
        (Protocol.Binary,
            ["0f0001 0c00000001 0b000f 03000000", "0f0001 0c00000001 0d0003 0b0b 000f4240", "0f0001 0c00000001 0d0003 0b0b 00000001 03000000 00000000", "0f0001 0c 03000000"],
            ["0c0001 0b0007 03000000", "0f0003 02 03000000", "0e0004 0b 03000000", "0d0005 040a 03000000"]),
        (Protocol.Compact,
            ["19 1c f8 80808018", "19 1c 3b c0843d 88", "19 1c 3b 01 88 80808018", "19 fc 80808018"],
            ["1c 78 80808018", "39 f1 80808018", "4a f8 80808018", "5b 80808018 76"]),
        (Protocol.Json,
            ["""{"1":{"lst":["rec",1,{"3":{"map":["str","str",1000000,{""", """{"1":{"lst":["rec",50331648,"""],
            ["""{"3":{"lst":["tf",50331648,""", """{"4":{"set":["str",50331648,""", """{"5":{"map":["dbl","i64",50331648,{"""]),
    ];

    public static async Task InAThriftValue()
    {
        foreach ((Protocol protocol, string[] flowFiles, string[] trees) in Values)
        {
            await AreTruncated<RecordSet>(protocol, flowFiles);
            await AreTruncated<Tree>(protocol, trees);
            await AreTruncated<Nothing>(protocol, [.. flowFiles, .. trees]);
        }
    }

    public static async Task InAPackage()
    {
        string[] headers = ["ffff 000f4240", "0001 ffff 03000000", "0001 0001 61 ffff 03000000", "0001 0001 61 0001 62 0000000003000000"];
        foreach (string header in headers)
        {
            await IsRefused(Format.V2, Samples.Hex(header));
            await IsRefused(Format.V3, [.. "NiFiFF3"u8, .. Samples.Hex(header)]);
        }

        byte[] tar = Package.Pack(Samples.Small, Format.V1);
        await IsRefused(Format.V1, Redeclared(tar, 0, TarEntryType.RegularFile));
        await IsRefused(Format.V1, Redeclared(tar, 1024, TarEntryType.RegularFile));
        await IsRefused(Format.V1, Redeclared(tar, 0, TarEntryType.ExtendedAttributes), ErrorKind.Malformed);
    }

    public static async Task InAReplyOnASocket()
    {
        await FailsLightly<IOException>(() => SocketServer.CallFor(Samples.Hex("03000000"), Protocol.Binary, framed: true));
        await FailsLightly<IOException>(() => SocketServer.CallFor(Samples.Hex("80010002 03000000"), Protocol.Binary, framed: false));
        await FailsLightly<IOException>(() => SocketServer.CallFor(Samples.Hex("8241 01 80808018"), Protocol.Compact, framed: false));
    }

    public static async Task InASiteToSitePacket()
    {
        await using FakeNiFi server = await FakeNiFi.Start();
        foreach (string body in new[] { "00000001 03000000", "00000000 0000000003000000", "53594e43 03000000 00000001", "53594e43 00000001 03000000" })
        {
            server.Alter = answer => answer.SequenceEqual(server.Packets) || answer.AsSpan().StartsWith("SYNC"u8) ? Samples.Hex(body) : answer;
            using var client = new SiteToSiteClient(server.Url, "out", new() { Attempts = 1, Compress = body[0] == '5' });
            TransportException error = await FailsLightly<TransportException>(() => client.ReceiveAsync(async (records, cancellation) =>
            {
                await foreach (Record record in records)
                {
                    await record.ToFlowFileAsync(cancellation);
                }
            }));
            Check.Equal((FailureClass.Protocol, Step.Transfer), (error.Class, error.Step));
        }
    }

    private static async Task AreTruncated<T>(Protocol protocol, string[] inputs)
        where T : IThriftValue<T>
    {
        foreach (string text in inputs)
        {
            byte[] input = protocol == Protocol.Json ? Encoding.UTF8.GetBytes(text) : Samples.Hex(text);
            await IsRefused(input, ErrorKind.Truncated, () => ThriftCodec.Decode<T>(input, protocol), stream => ThriftCodec.Read<T>(stream, protocol));
        }
    }

    private static Task IsRefused(Format format, byte[] input, ErrorKind kind = ErrorKind.Truncated) =>
        IsRefused(input, kind, () => Package.Unpack(input, format), stream => new PackageReader(stream, format).Read()!.ToFlowFile());

    private static async Task IsRefused(byte[] input, ErrorKind kind, Func<object> fromMemory, Func<Stream, object> fromStream)
    {
        foreach (Func<object> read in new[] { fromMemory, () => fromStream(new MemoryStream(input)), () => fromStream(new Trickle(input)) })
        {
            Check.Equal(kind, (await FailsLightly<FlowFileException>(() => Task.FromResult(read()))).Kind, Convert.ToHexString(input));
        }
    }

    // The first run is the one measured, since a pool would serve a second. All threads count.
    private static async Task<TError> FailsLightly<TError>(Func<Task> read)
        where TError : Exception
    {
        long before = GC.GetTotalAllocatedBytes(precise: true);
        TError error = await Check.ThrowsAsync<TError>(read);
        Check.AtMost(MostBytes, GC.GetTotalAllocatedBytes(precise: true) - before, error.Message);
        return error;
    }

    // Gives a tar header another size and type, and mends its checksum.
    private static byte[] Redeclared(byte[] tar, int offset, TarEntryType type)
    {
        byte[] header = tar[offset..(offset + 512)];
        Encoding.ASCII.GetBytes(Convert.ToString(Declared, 8).PadLeft(11, '0')).CopyTo(header, 124);
        header[156] = (byte)type;
        header.AsSpan(148, 8).Fill((byte)' ');
        Encoding.ASCII.GetBytes(Convert.ToString(header.Sum(value => value), 8).PadLeft(6, '0') + '\0').CopyTo(header, 148);
        return [.. tar[..offset], .. header];
    }
}
