namespace Ffgen;

/// <summary>The base of every exception that an IDL declares.</summary>
public abstract class ThriftException : Exception
{
    /// <summary>The exception's fields, as text.</summary>
    public sealed override string Message => DescribeFields();

    /// <summary>Returns the exception's fields, as text.</summary>
    protected abstract string DescribeFields();
}
