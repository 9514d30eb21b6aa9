using System.Net.Http.Headers;
using System.Runtime.ExceptionServices;
using System.Text;

namespace Ffgen;

/// <summary>Makes the requests of a NiFi client: each once, within a deadline, with its failure classified.</summary>
internal sealed class HttpLink(ClientOptions options, HttpClient? borrowed) : IDisposable
{
    private readonly HttpClient _http = borrowed ?? HttpDefaults.CreateClient(options.CreateHandler());
    private readonly IRetryPolicy _policy = options.RetryPolicy ?? new Backoff(options);
    private readonly AuthenticationHeaderValue? _proxyLogin = options.ParseProxy()?.Credential is { } login
        ? new("Basic", Convert.ToBase64String(Encoding.UTF8.GetBytes($"{login.UserName}:{login.Password}")))
        : null;
    private bool _disposed;

    /// <summary>Runs attempts under the retry policy, which cannot repeat one that may lose or duplicate data.</summary>
    public async Task<T> Retry<T>(Func<CancellationToken, Task<T>> attempt, CancellationToken cancellationToken)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        int attempts = 0;
        ExceptionDispatchInfo? final = null;
        return await _policy.ExecuteAsync(Once, cancellationToken).ConfigureAwait(false);

        async Task<T> Once(CancellationToken attempting)
        {
            final?.Throw();
            attempts++;
            try
            {
                return await attempt(attempting).ConfigureAwait(false);
            }
            catch (TransportException error)
            {
                error.Attempts = attempts;
                final = error.IsRetryable ? null : ExceptionDispatchInfo.Capture(error);
                if (error is { Class: FailureClass.Cancelled, Outcome: Outcome.NotDelivered })
                {
                    throw new OperationCanceledException(error.Message, error, attempting);
                }

                throw;
            }
        }
    }

    /// <summary>Makes a request and reads its whole answer.</summary>
    public async Task<Answer> Ask(Place place, HttpRequestMessage request, string? token, CancellationToken cancellationToken)
    {
        using Download download = await Open(place, request, token, cancellationToken).ConfigureAwait(false);
        return await download.ReadAnswer().ConfigureAwait(false);
    }

    /// <summary>Makes a request and waits for the headers of its answer.</summary>
    public async Task<Download> Open(Place place, HttpRequestMessage request, string? token, CancellationToken cancellationToken)
    {
        // HttpClient silently repeats a request that has no content if its connection is closed.
        request.Content ??= new ByteArrayContent([]);
        request.Headers.Authorization = token is null ? null : new AuthenticationHeaderValue("Bearer", token);
        request.Headers.ProxyAuthorization = request.RequestUri!.Scheme == "http" ? _proxyLogin : null;
        HttpDefaults.NameServer(request, options.Tls);
        var deadline = new Deadline(options.Timeout, cancellationToken);
        var upload = request.Content as Upload;
        if (upload is not null)
        {
            upload.Deadline = deadline;
        }

        try
        {
            HttpResponseMessage response = await _http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, deadline.Token).ConfigureAwait(false);
            return new Download(place, response, deadline, token);
        }
        catch (Exception error)
        {
            TransportException failure = upload?.LocalError is { } local ? place.Local(local) : place.Broken(error, deadline);
            await (upload?.Stop() ?? Task.CompletedTask).ConfigureAwait(false);
            deadline.Dispose();
            throw failure;
        }
    }

    public void Dispose()
    {
        _disposed = true;
        if (borrowed is null)
        {
            _http.Dispose();
        }
    }
}
