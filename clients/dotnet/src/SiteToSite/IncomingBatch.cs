using System.Runtime.CompilerServices;

namespace Ffgen.SiteToSite;

/// <summary>Hands the packets of a body to the caller's code, and makes sure that it saw them all, whole.</summary>
internal sealed class IncomingBatch(Download download, PackageReader reader, Place place) : IDisposable
{
    private Record? _unseen;
    private long _count;

    /// <summary>Returns the number of records.</summary>
    public async Task<long> HandTo(Func<IAsyncEnumerable<Record>, CancellationToken, Task> store, CancellationToken cancellationToken)
    {
        try
        {
            // Until the first header is here, the attempt can still be repeated.
            _unseen = await reader.ReadAsync(cancellationToken).ConfigureAwait(false);
            await store(Records(cancellationToken), cancellationToken).ConfigureAwait(false);
            return await Next(cancellationToken).ConfigureAwait(false) is null
                ? _count
                : throw new InvalidOperationException("the handler returned before it had seen every record");
        }
        catch (Exception error) when (!cancellationToken.IsCancellationRequested)
        {
            throw download.Failure ?? (reader.Damage is { } damage ? download.Damaged($"a packet is damaged: {damage.Message}", damage) : place.Local(error));
        }
    }

    public void Dispose() => reader.Dispose();

    private async IAsyncEnumerable<Record> Records([EnumeratorCancellation] CancellationToken cancellationToken)
    {
        while (await Next(cancellationToken).ConfigureAwait(false) is { } record)
        {
            _count++;
            yield return record;
        }
    }

    private ValueTask<Record?> Next(CancellationToken cancellationToken) =>
        Interlocked.Exchange(ref _unseen, null) is { } first ? new(first) : reader.ReadAsync(cancellationToken);
}
