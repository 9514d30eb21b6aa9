namespace Ffgen.Wire;

/// <summary>A generated type that <see cref="ThriftCodec"/> can write.</summary>
public interface IThriftWritable
{
    /// <summary>Writes this value.</summary>
    void Write(ref WireWriter writer, Protocol protocol);
}

/// <summary>A generated type that <see cref="ThriftCodec"/> can write and read.</summary>
public interface IThriftValue<TSelf> : IThriftWritable
    where TSelf : IThriftValue<TSelf>
{
    /// <summary>Reads one value.</summary>
    static abstract TSelf Read(ref WireReader reader, Protocol protocol);
}

/// <summary>Selects the constructor that a decoder uses, which leaves out the containers that it will replace.</summary>
public readonly struct Unfilled;
