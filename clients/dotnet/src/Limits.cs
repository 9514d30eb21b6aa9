namespace Ffgen;

/// <summary>Bounds on what is read. The content of a package record has none.</summary>
public sealed record Limits
{
    /// <summary>The limits that apply when none are given.</summary>
    public static Limits Default { get; } = new();

    /// <summary>The most open structs of recursive types, plus open values inside a skipped field.</summary>
    public int Depth { get; init; } = 128;

    /// <summary>The most attributes of one FlowFile.</summary>
    public int Attributes { get; init; } = 1_000_000;

    /// <summary>The most bytes in the attributes of one package record.</summary>
    public int HeaderBytes { get; init; } = 64 << 20;

    /// <summary>The most bytes in one Thrift value.</summary>
    public int MessageBytes { get; init; } = 1 << 30;
}
