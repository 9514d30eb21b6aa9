using System.Collections.Concurrent;
using System.Runtime.CompilerServices;

namespace Ffgen.SiteToSite;

/// <summary>Keeps what the site has said, and chooses among its peers.</summary>
internal sealed class Cluster(Api api, Addresses addresses, SiteToSiteOptions options)
{
    private const int KeptMilliseconds = 60_000;
    private const int MostDoublings = 6;

    private readonly ConcurrentDictionary<string, Rest> _rests = new();
    private volatile Memory? _memory;

    public string FirstUrl => addresses.Own[0].Url;

    private static long Now => Environment.TickCount64;

    /// <summary>Returns the site, and whether it is only remembered.</summary>
    public async ValueTask<(Site Site, bool Remembered)> Discover(CancellationToken cancellationToken)
    {
        Memory? memory = _memory;
        if (memory?.Expires > Now)
        {
            return (memory.Site, true);
        }

        TransportException? failure = null;
        foreach (string url in addresses.Own.Concat(memory?.Site.Peers ?? []).Select(peer => peer.Url).Distinct().OrderBy(IsResting))
        {
            try
            {
                Site site = await Ask(url, cancellationToken).ConfigureAwait(false);
                _memory = new Memory(site, Now + KeptMilliseconds);
                return (site, false);
            }
            catch (TransportException error) when (error.IsTransient)
            {
                Failed(url);
                options.Log?.Invoke("A node did not describe the site.", error);
                failure ??= error;
            }
        }

        _memory = new Memory(memory?.Site ?? throw failure!, Now + KeptMilliseconds);
        return (memory.Site, true);
    }

    /// <summary>Has the site asked again before it is next used.</summary>
    public void Expire(Site site)
    {
        if (ReferenceEquals(_memory?.Site, site))
        {
            _memory = new Memory(site, long.MinValue);
        }
    }

    /// <summary>Returns the peers to try, at least one, in an order that spreads the load.</summary>
    public async IAsyncEnumerable<Peer> Draw(Site site, bool sending, [EnumeratorCancellation] CancellationToken cancellationToken)
    {
        List<Peer> awake = [.. site.Peers.Where(peer => !IsResting(peer.Url))];
        if (awake.Count == 0)
        {
            (Peer first, Rest rest) = site.Peers.Select(peer => (peer, rest: _rests.GetValueOrDefault(peer.Url))).MinBy(pair => pair.rest.Until);
            if (sending && rest.Failures == 0)
            {
                // It rests because it is full. The clock is coarse, so a little is added.
                await Task.Delay(TimeSpan.FromMilliseconds(Math.Max(0, rest.Until - Now) + 10), cancellationToken).ConfigureAwait(false);
            }

            awake.Add(first);
        }

        long total = site.Peers.Sum(peer => peer.Queued);
        while (awake.Count > 0)
        {
            long ticket = Random.Shared.NextInt64(awake.Sum(Weight));
            Peer drawn = awake.First(peer => (ticket -= Weight(peer)) < 0);
            awake.Remove(drawn);
            yield return drawn;
        }

        long Weight(Peer peer) => 1 + (sending ? total - peer.Queued : peer.Queued);
    }

    public void Succeeded(string url, bool full)
    {
        if (full)
        {
            _rests[url] = new Rest(Now + (long)options.Penalty.TotalMilliseconds, 0);
        }
        else
        {
            _rests.TryRemove(url, out _);
        }
    }

    public void Failed(string url)
    {
        int failures = _rests.GetValueOrDefault(url).Failures;
        _rests[url] = new Rest(Now + ((long)options.Penalty.TotalMilliseconds << failures), Math.Min(failures + 1, MostDoublings));
    }

    private bool IsResting(string url) => _rests.TryGetValue(url, out Rest rest) && rest.Until > Now;

    private async Task<Site> Ask(string url, CancellationToken cancellationToken)
    {
        var site = Site.Parse(await Get(Step.Site, SiteToSiteConstants.PathSite).ConfigureAwait(false), addresses.Own);
        Peer[] peers = options.Direct ? [] : Site.ParsePeers(await Get(Step.Peers, SiteToSiteConstants.PathPeers).ConfigureAwait(false), addresses);
        return peers.Length > 0 ? site with { Peers = peers } : site;

        Task<Answer> Get(Step step, string path) => api.Ask(new Place(step, url), () => Api.Request(HttpMethod.Get, url + path), cancellationToken);
    }

    private sealed record Memory(Site Site, long Expires);

    private readonly record struct Rest(long Until, int Failures);
}
