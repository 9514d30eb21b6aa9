namespace Ffgen;

public sealed partial class FlowFile
{
    /// <summary>Makes a FlowFile of these parts, without copying them.</summary>
    public FlowFile(Attributes attributes, ReadOnlyMemory<byte> content) => (Attributes, Content) = (attributes, content);

    /// <summary>Starts to build a FlowFile.</summary>
    public static FlowFileBuilder CreateBuilder() => new(new Attributes(), default);

    /// <summary>Starts to build a FlowFile from a copy of this one.</summary>
    public FlowFileBuilder ToBuilder() => new(new Attributes(Attributes), Content);
}
