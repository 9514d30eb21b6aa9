using System.Buffers;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>Packages that are wholly in memory. <see cref="PackageReader"/> and <see cref="PackageWriter"/> stream them.</summary>
public static class Package
{
    /// <summary>The format's media type, such as <c>application/flowfile-v3</c>.</summary>
    public static string MediaType(this Format format) => RecordLayout.Of(format).MediaType;

    /// <summary>Packs FlowFiles into a new array.</summary>
    public static byte[] Pack(IEnumerable<FlowFile> flowFiles, Format format = Format.V3)
    {
        var writer = new WireWriter(stackalloc byte[WireWriter.StackBytes], null);
        long number = 0;
        foreach (FlowFile flowFile in flowFiles)
        {
            Write(ref writer, RecordLayout.Of(format), flowFile, ++number);
        }

        return number > 0 ? writer.ToArray() : throw new FlowFileException(ErrorKind.InvalidValue, "a package needs at least one record");
    }

    /// <summary>Packs one FlowFile into a new array.</summary>
    public static byte[] Pack(FlowFile flowFile, Format format = Format.V3) => Pack([flowFile], format);

    /// <summary>Appends one record to a buffer or a <c>PipeWriter</c>. If it is refused, nothing is appended.</summary>
    public static void Pack(FlowFile flowFile, IBufferWriter<byte> output, Format format = Format.V3)
    {
        var writer = new WireWriter(output.GetSpan(), null);
        Write(ref writer, RecordLayout.Of(format), flowFile, 1);
        writer.CommitTo(output);
    }

    /// <summary>Unpacks every record. They share no memory with the input.</summary>
    public static List<FlowFile> Unpack(ReadOnlySpan<byte> input, Format format = Format.V3, Limits? limits = null)
    {
        List<FlowFile> flowFiles = [];
        var reader = new WireReader(input, limits, origin: 0);
        do
        {
            flowFiles.Add(Read(ref reader, RecordLayout.Of(format), flowFiles.Count + 1));
        }
        while (!reader.Rest.IsEmpty);

        return flowFiles;
    }

    /// <summary>Unpacks the first record, and says how many bytes it took. It shares no memory with the input.</summary>
    public static FlowFile UnpackFirst(ReadOnlySpan<byte> input, out int bytesRead, Format format = Format.V3, Limits? limits = null)
    {
        var reader = new WireReader(input, limits, origin: 0);
        FlowFile flowFile = Read(ref reader, RecordLayout.Of(format), 1);
        bytesRead = reader.Position;
        return flowFile;
    }

    internal static void Write(ref WireWriter writer, RecordLayout layout, FlowFile flowFile, long number)
    {
        layout.Write(ref writer, flowFile.Attributes, flowFile.Content.Length, number);
        writer.WriteBlock(flowFile.Content);
        if (layout.SkipsZeros)
        {
            writer.Write(new byte[layout.TrailerBytes(flowFile.Content.Length)]);
        }
    }

    private static FlowFile Read(ref WireReader reader, RecordLayout layout, long number)
    {
        PairScan scan = default;
        Attributes attributes = layout.Read(ref reader, ref scan, number, ended: true, out long size)!;
        ReadOnlySpan<byte> rest = reader.Rest;
        long missing = size - rest.Length + layout.PaddingBytes(size);
        if (size > rest.Length || missing > 0)
        {
            throw FlowFileException.Truncated(reader.Position + rest.Length, missing).At("content", number);
        }

        ReadOnlySpan<byte> after = rest[((int)size + layout.PaddingBytes(size))..];
        reader.Position += rest.Length - (layout.SkipsZeros ? after.TrimStart((byte)0) : after).Length;
        if (layout.SkipsZeros && layout.BadEnd(reader.Position, reader.Rest.IsEmpty, number) is { } error)
        {
            throw error;
        }

        return new FlowFile(attributes, Blocks.Copy(rest[..(int)size]));
    }
}
