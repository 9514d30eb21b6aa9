namespace Ffgen;

/// <summary>What every HTTP client of the SDK has in common.</summary>
internal static class HttpDefaults
{
    public static SocketsHttpHandler CreateHandler(TlsOptions? tls) => new()
    {
        AllowAutoRedirect = false,
        UseCookies = false,
        SslOptions = tls?.Load() ?? new(),
        PooledConnectionIdleTimeout = TimeSpan.FromSeconds(20), // before Jetty's own
        PooledConnectionLifetime = TimeSpan.FromMinutes(5), // so that a change in DNS is noticed
        MaxResponseDrainSize = 0,
    };

    /// <summary>Makes a client with no timeout of its own, since each step has a deadline.</summary>
    public static HttpClient CreateClient(HttpMessageHandler handler) => new(handler) { Timeout = Timeout.InfiniteTimeSpan };

    public static Uri ParseUrl(string? url)
    {
        if (!Uri.TryCreate(url?.Trim(), UriKind.Absolute, out Uri? parsed) || parsed.Scheme is not ("http" or "https"))
        {
            throw new ArgumentException("The URL must start with http:// or https:// and name a host.", nameof(url));
        }

        return parsed.UserInfo.Length == 0 ? parsed : throw new ArgumentException("The URL may not hold a user or password.", nameof(url));
    }

    public static void NameServer(HttpRequestMessage request, TlsOptions? tls)
    {
        if (tls?.ServerName is { } name)
        {
            request.Headers.Host = request.RequestUri!.IsDefaultPort ? name : $"{name}:{request.RequestUri.Port}";
        }
    }
}
