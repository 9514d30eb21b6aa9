using System.Diagnostics.CodeAnalysis;
using System.Formats.Tar;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>
/// A tar of two entries: the attributes as XML, then the content. The tar library makes and parses
/// the entries' headers, and the content streams past them as it does in the other formats.
/// </summary>
internal sealed class V1Layout : RecordLayout
{
    public static readonly V1Layout Instance = new();

    private const int Block = 512;
    private const int MostExtensionBytes = 32 << 10;
    private const long MostUstarBytes = (8L << 30) - 1;
    private const string AttributesEntry = "flowfile.attributes";
    private const string ContentEntry = "flowfile.content";

    public override string MediaType => "application/flowfile-v1";

    public override bool SkipsZeros => true;

    public override int TrailerBytes(long size) => PaddingBytes(size) + 2 * Block;

    public override int PaddingBytes(long size) => (int)(-size & (Block - 1));

    protected override void WriteHeader(ref WireWriter writer, Attributes attributes, long size)
    {
        byte[] xml = PropertiesXml.Write(attributes);
        writer.Write(EntryHeader(AttributesEntry, xml.Length));
        writer.Write(xml);
        writer.Write(new byte[PaddingBytes(xml.Length)]);
        writer.Write(EntryHeader(ContentEntry, size));
    }

    protected override bool TryReadHeader(ref WireReader reader, scoped ref PairScan scan, [NotNullWhen(true)] out Attributes? attributes, out long size)
    {
        (attributes, size) = (null, 0);
        reader.Part = "attributes";
        if (!TryReadEntry(ref reader, AttributesEntry, out long xmlBytes))
        {
            return false;
        }

        if (!reader.Has(xmlBytes <= reader.Limits.HeaderBytes ? xmlBytes + PaddingBytes(xmlBytes) : throw reader.HeaderTooLarge()))
        {
            return false;
        }

        attributes = scan.Result ??= PropertiesXml.Read(in reader, (int)xmlBytes);
        reader.TrySkip(xmlBytes + PaddingBytes(xmlBytes));
        reader.Part = "content";
        return TryReadEntry(ref reader, ContentEntry, out size);
    }

    private static ReadOnlySpan<byte> EntryHeader(string name, long size)
    {
        TarEntry entry = size <= MostUstarBytes ? new UstarTarEntry(TarEntryType.RegularFile, name) : new PaxTarEntry(TarEntryType.RegularFile, name);
        entry.Mode = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.GroupRead | UnixFileMode.OtherRead;
        entry.ModificationTime = DateTimeOffset.UnixEpoch;
        entry.DataStream = new AbsentData(size);
        var output = new MemoryStream();
        using var tar = new TarWriter(output);
        tar.WriteEntry(entry);
        return output.ToArray().AsSpan(0, (int)output.Length / Block * Block); // less the absent data's padding
    }

    private bool TryReadEntry(ref WireReader reader, string name, out long size)
    {
        size = 0;
        if (!TryMeasureEntry(ref reader, out int length))
        {
            return false;
        }

        try
        {
            using var tar = new TarReader(new ForwardOnly(reader.Rest[..length].ToArray()));
            TarEntry? entry = tar.GetNextEntry();
            size = entry is { EntryType: TarEntryType.RegularFile or TarEntryType.V7RegularFile } && entry.Name == name ? entry.Length : -1;
        }
        catch (Exception error) when (error is InvalidDataException or IOException or FormatException or OverflowException or ArgumentException
            or NotSupportedException or InvalidOperationException)
        {
            throw reader.Fault(ErrorKind.Malformed, $"a tar header is damaged: {error.Message}");
        }

        return size >= 0 ? reader.TrySkip(length) : throw reader.Fault(ErrorKind.Malformed, $"expected the tar entry {name}");
    }

    // The library would set memory aside for an extension header of any declared size, so they are measured first.
    private bool TryMeasureEntry(ref WireReader reader, out int length)
    {
        for (length = 0; reader.Has(length + Block);)
        {
            ReadOnlySpan<byte> header = reader.Rest.Slice(length, Block);
            if (Octal(header.Slice(148, 8)) != Sum(header) - Sum(header.Slice(148, 8)) + 8 * ' ')
            {
                throw reader.Fault(ErrorKind.Malformed, "this is not a tar header: its checksum is wrong");
            }

            length += Block;
            if (!"xgLK"u8.Contains(header[156]))
            {
                return true;
            }

            long extension = Octal(header.Slice(124, 12));
            length += extension >= 0 && length + extension <= MostExtensionBytes
                ? (int)extension + PaddingBytes(extension)
                : throw reader.Fault(ErrorKind.Malformed, "a tar extension header is too long");
        }

        return false;
    }

    private static long Octal(ReadOnlySpan<byte> field)
    {
        long value = 0;
        foreach (byte digit in field.Trim("\0 "u8))
        {
            value = digit is >= (byte)'0' and <= (byte)'7' && value >= 0 ? 8 * value + digit - '0' : -1;
        }

        return value;
    }

    private static int Sum(ReadOnlySpan<byte> bytes)
    {
        int sum = 0;
        foreach (byte value in bytes)
        {
            sum += value;
        }

        return sum;
    }

    // Tells the tar writer a length, and gives it no bytes.
    private sealed class AbsentData(long size) : MemoryStream
    {
        public override long Length => size;
    }

    // Keeps the tar reader from seeking over data that is not there.
    private sealed class ForwardOnly(byte[] bytes) : MemoryStream(bytes)
    {
        public override bool CanSeek => false;
    }
}
