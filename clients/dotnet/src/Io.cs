using System.Diagnostics;

namespace Ffgen;

/// <summary>
/// Whether streams are called blocking or asynchronously. Logic is written once, as an async method
/// that takes one of these. Given <see cref="Blocking"/>, its task is complete when it returns.
/// </summary>
internal readonly record struct Io(bool IsAsync, CancellationToken Cancellation)
{
    public static Io Blocking => default;

    public static Io Async(CancellationToken cancellation) => new(true, cancellation);

    public ValueTask<int> Read(Stream stream, Memory<byte> buffer) =>
        IsAsync ? stream.ReadAsync(buffer, Cancellation) : new(stream.Read(buffer.Span));

    public ValueTask Write(Stream stream, ReadOnlyMemory<byte> bytes)
    {
        if (IsAsync)
        {
            return stream.WriteAsync(bytes, Cancellation);
        }

        stream.Write(bytes.Span);
        return default;
    }
}

internal static class BlockingTasks
{
    public static T Wait<T>(this ValueTask<T> task)
    {
        Debug.Assert(task.IsCompleted, "A blocking call went asynchronous.");
        return task.GetAwaiter().GetResult();
    }

    public static void Wait(this ValueTask task)
    {
        Debug.Assert(task.IsCompleted, "A blocking call went asynchronous.");
        task.GetAwaiter().GetResult();
    }
}
