namespace Ffgen.SiteToSite;

/// <summary>A node that can be asked for a transaction. If its address is as the site gave it, that is noted.</summary>
internal sealed record Peer(string Url, long Queued = 0, string? AdvertisedAs = null);

/// <summary>Turns the user's URLs, and the addresses that a site advertises, into the URLs of APIs.</summary>
internal sealed class Addresses
{
    private readonly Uri[] _own;
    private readonly Dictionary<string, string> _map;
    private readonly string[] _trusted;
    private readonly bool _hasCredentials;

    public Addresses(SiteToSiteOptions options)
    {
        _own = [.. options.Url.Split(',').Select(HttpDefaults.ParseUrl)];
        ClientOptions.Require(_own.All(url => url.Scheme == _own[0].Scheme), "The URLs must be all http or all https.");
        options.Validate(IsSecure);
        _map = new(options.PeerMap, StringComparer.OrdinalIgnoreCase);
        _trusted = [.. options.TrustedHosts, .. _own.Select(url => url.Host)];
        _hasCredentials = options.Token is not null || options.User is not null;
        Own = [.. _own.Select(url => new Peer(ApiOf(url))).Distinct()];
        foreach (string target in _map.Values)
        {
            ClientOptions.Require(!IsSecure || Mapped(target, "https", 443).Scheme == "https", "PeerMap may not lead from an https site to an http URL.");
            Mapped(target, "http", 80);
        }
    }

    public Peer[] Own { get; }

    private bool IsSecure => _own[0].Scheme == "https";

    /// <summary>Returns null for a node that may not see the client's credentials.</summary>
    public Peer? Resolve(string host, int port, bool secure, long queued)
    {
        string scheme = secure || IsSecure ? "https" : "http";
        if (_map.TryGetValue($"{host}:{port}", out string? target) || _map.TryGetValue(host, out target))
        {
            Uri mapped = Mapped(target, scheme, port);
            return new Peer(ApiOf(target.Contains("://") ? mapped : OwnOr(mapped)), queued);
        }

        Uri advertised = new UriBuilder(scheme, host, port).Uri;
        Uri url = OwnOr(advertised);
        return !_hasCredentials || _trusted.Any(pattern => Matches(pattern, url.Host))
            ? new Peer(ApiOf(url), queued, ReferenceEquals(url, advertised) ? $"{host}:{port}" : null)
            : null;
    }

    private static bool Matches(string pattern, string host) => pattern.StartsWith("*.", StringComparison.Ordinal)
        ? host.EndsWith(pattern[1..], StringComparison.OrdinalIgnoreCase)
        : host.Equals(pattern, StringComparison.OrdinalIgnoreCase);

    private static Uri Mapped(string target, string scheme, int port) =>
        HttpDefaults.ParseUrl(target.Contains("://") ? target : target.Split(']')[^1].Contains(':') ? $"{scheme}://{target}" : $"{scheme}://{target}:{port}");

    private static string ApiOf(Uri url)
    {
        string root = url.GetLeftPart(UriPartial.Authority);
        string path = url.AbsolutePath.TrimEnd('/');
        return path.EndsWith(SiteToSiteConstants.PathApi, StringComparison.Ordinal) ? root + path
            : path.EndsWith("/nifi", StringComparison.Ordinal) ? $"{root}{path}-api"
            : root + path + SiteToSiteConstants.PathApi;
    }

    // The user's own URL for a host and port knows its path prefix.
    private Uri OwnOr(Uri url) => Array.Find(_own, own => own.Host == url.Host && own.Port == url.Port) ?? url;
}
