namespace Ffgen;

/// <summary>One send's way through a batch, over all its attempts.</summary>
internal sealed class BatchCursor(Batch batch, CancellationToken cancellationToken) : IAsyncDisposable
{
    private IAsyncEnumerator<Record>? _records;
    private bool _any;
    private bool _touched;

    public bool IsSpent => _touched && !batch.IsReplayable;

    /// <summary>Whether the batch is known to fit in a socket's buffers.</summary>
    public bool IsSmall => batch.FlowFiles is { Count: <= 64 } flowFiles && flowFiles.Sum(f => (long)(f?.Content.Length ?? 0)) <= 64 << 10;

    /// <summary>Moves to the first record, and returns whether there is one.</summary>
    public async ValueTask<bool> Rewind(Place place)
    {
        try
        {
            if (batch.Open is not null && (_records is null || _touched))
            {
                await DisposeAsync().ConfigureAwait(false);
                (_records, _touched) = (batch.Open().GetAsyncEnumerator(cancellationToken), false);
                _any = await _records.MoveNextAsync().ConfigureAwait(false);
            }

            return batch.FlowFiles is null ? _any : batch.FlowFiles.Count > 0;
        }
        catch (Exception error) when (!cancellationToken.IsCancellationRequested)
        {
            throw place.Local(error);
        }
    }

    /// <summary>Writes every record, and calls <paramref name="between"/> between each two.</summary>
    public async Task WriteTo(Stream output, RecordLayout layout, Func<ValueTask>? between, CancellationToken writing)
    {
        using var writer = new PackageWriter(output, layout, leaveOpen: true);
        _touched = true;
        for (int next = 1; ; next++)
        {
            await (_records is null ? writer.WriteAsync(batch.FlowFiles![next - 1], writing) : writer.WriteAsync(_records.Current, writing)).ConfigureAwait(false);
            if (_records is null ? next == batch.FlowFiles!.Count : !await _records.MoveNextAsync().ConfigureAwait(false))
            {
                return;
            }

            await (between?.Invoke() ?? default).ConfigureAwait(false);
        }
    }

    public ValueTask DisposeAsync() => Interlocked.Exchange(ref _records, null)?.DisposeAsync() ?? default;
}
