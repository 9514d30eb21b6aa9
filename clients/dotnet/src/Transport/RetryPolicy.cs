namespace Ffgen;

/// <summary>Decides how often, and when, a whole send or receive is tried.</summary>
public interface IRetryPolicy
{
    /// <summary>
    /// Runs <paramref name="attempt"/> until it succeeds or the policy gives up. After a failure that is not
    /// <see cref="TransportException.IsRetryable"/>, further calls only throw that failure again.
    /// </summary>
    Task<T> ExecuteAsync<T>(Func<CancellationToken, Task<T>> attempt, CancellationToken cancellationToken);
}

/// <summary>The default policy: delays that double, with jitter.</summary>
internal sealed class Backoff(ClientOptions options) : IRetryPolicy
{
    public async Task<T> ExecuteAsync<T>(Func<CancellationToken, Task<T>> attempt, CancellationToken cancellationToken)
    {
        TimeSpan delay = options.FirstDelay;
        for (int number = 1; ; number++, delay *= 2)
        {
            try
            {
                return await attempt(cancellationToken).ConfigureAwait(false);
            }
            catch (TransportException error) when (error.IsRetryable && number < options.Attempts)
            {
                options.Log?.Invoke("An attempt failed, and will be repeated.", error);
                delay = delay < options.MaxDelay ? delay : options.MaxDelay;
                await Task.Delay(delay * (1 - Random.Shared.NextDouble() / 2), cancellationToken).ConfigureAwait(false);
            }
        }
    }
}
