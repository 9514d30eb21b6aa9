using System.Diagnostics.CodeAnalysis;
using Ffgen.Wire;

namespace Ffgen;

/// <summary>How the header of a record is laid out. All but V1 are generated from the wire spec.</summary>
internal abstract class RecordLayout
{
    public abstract string MediaType { get; }

    /// <summary>Whether zero bytes between records, and after the last one, mean nothing.</summary>
    public virtual bool SkipsZeros => false;

    public static RecordLayout Of(Format format) => format switch
    {
        Format.V3 => V3Layout.Instance,
        Format.V2 => V2Layout.Instance,
        Format.V1 => V1Layout.Instance,
        _ => throw new ArgumentOutOfRangeException(nameof(format)),
    };

    /// <summary>How many zero bytes the writer puts after content of this size.</summary>
    public virtual int TrailerBytes(long size) => 0;

    /// <summary>How many of those the reader insists on.</summary>
    public virtual int PaddingBytes(long size) => 0;

    /// <summary>The error, if the zeros after a record stop at this offset and no record can end there.</summary>
    public FlowFileException? BadEnd(long offset, bool ended, long number) => PaddingBytes(offset) switch
    {
        0 => null,
        int missing when ended => FlowFileException.Truncated(offset, missing).At("content", number),
        _ => new FlowFileException(ErrorKind.Malformed, "the tar does not end with a whole block", offset).At("content", number),
    };

    /// <summary>Writes the header of the record with this number.</summary>
    public void Write(ref WireWriter writer, Attributes? attributes, long size, long number)
    {
        try
        {
            writer.Part = "attributes";
            WriteHeader(ref writer, attributes ?? throw WireWriter.MissingField(), size);
        }
        catch (FlowFileException error) when (error.InRecord(number, writer.Part))
        {
            throw;
        }
    }

    /// <summary>Throws if the FlowFile's header would be refused.</summary>
    public void Check(FlowFile flowFile)
    {
        var writer = new WireWriter(stackalloc byte[WireWriter.StackBytes], null);
        Write(ref writer, flowFile.Attributes, flowFile.Content.Length, 0);
        writer.Detach().Dispose();
    }

    /// <summary>Reads the header of the record with this number. Returns null if it needs more input, unless the input has ended.</summary>
    public Attributes? Read(ref WireReader reader, scoped ref PairScan scan, long number, bool ended, out long size)
    {
        try
        {
            return TryReadHeader(ref reader, ref scan, out Attributes? attributes, out size) ? attributes : ended ? throw reader.Shortage() : null;
        }
        catch (FlowFileException error) when (error.InRecord(number, reader.Part))
        {
            throw;
        }
    }

    protected abstract void WriteHeader(ref WireWriter writer, Attributes attributes, long size);

    protected abstract bool TryReadHeader(ref WireReader reader, scoped ref PairScan scan, [NotNullWhen(true)] out Attributes? attributes, out long size);
}
