using System.Runtime.CompilerServices;

namespace Ffgen.Tests;

internal static class Check
{
    public static void That(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "") => Equal(true, condition, text);

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string text = "")
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidDataException($"{text} is {actual}, not {expected}");
        }
    }

    public static void AtMost(long most, long actual, [CallerArgumentExpression(nameof(actual))] string text = "") => Equal(Math.Min(most, actual), actual, text);

    public static TError Throws<TError>(Action action)
        where TError : Exception => ThrowsAsync<TError>(() =>
        {
            action();
            return Task.CompletedTask;
        }).GetAwaiter().GetResult();

    public static async Task<TError> ThrowsAsync<TError>(Func<Task> action)
        where TError : Exception
    {
        try
        {
            await action();
        }
        catch (TError error)
        {
            return error;
        }

        throw new InvalidDataException($"no {typeof(TError).Name} was thrown");
    }

    public static void Refuses(ErrorKind kind, Action action) => Equal(kind, Throws<FlowFileException>(action).Kind);

    /// <summary>The bytes that an action allocates once it is warm.</summary>
    public static long Allocated(Action action)
    {
        action();
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
