using System.Net.Http.Headers;
using System.Text.Json;
using Ffgen.SiteToSite;

namespace Ffgen;

/// <summary>A whole answer that is not data.</summary>
internal sealed record Answer(Place Place, int Status, HttpResponseHeaders Headers, string Text, string? Secret)
{
    private const int MostShown = 300;

    public bool IsSuccess => Status is >= 200 and < 300;

    public bool IsHtml => Text.AsSpan().TrimStart().StartsWith("<");

    /// <summary>The Site-to-Site code in the body, if it has one.</summary>
    public TransferCode? Code => Member("responseCode") is { ValueKind: JsonValueKind.Number } code && code.TryGetInt32(out int number) ? (TransferCode)number : null;

    /// <summary>Whether a server's text can be put in a URL as one segment.</summary>
    public static bool IsPlainSegment(string text) => text.Length > 0 && text.All(c => char.IsAsciiLetterOrDigit(c) || c is '-' or '_');

    public string? Header(string name) => Headers.NonValidated.TryGetValues(name, out HeaderStringValues values) ? values.ToString() : null;

    /// <summary>The id at the end of Location. The rest of that URL is never used, since it may name a host that is out of reach or not trusted.</summary>
    public string LocatedId(string intent) =>
        Header(SiteToSiteConstants.HeaderLocationIntent) == intent && Header("Location")?.Split('/')[^1] is { } id && IsPlainSegment(id)
            ? id
            : throw Place.Fail(FailureClass.Protocol, $"status {Status} without the Location of a {intent}");

    /// <summary>A member of the JSON object in the body, or null if there is no such thing.</summary>
    public JsonElement? Member(string name)
    {
        try
        {
            using JsonDocument? body = Text.AsSpan().TrimStart().StartsWith("{") ? JsonDocument.Parse(Text) : null;
            return body is not null && body.RootElement.TryGetProperty(name, out JsonElement member) ? member.Clone() : null;
        }
        catch (JsonException)
        {
            return null;
        }
    }

    /// <summary>The failure that this answer means, when it is not the one hoped for.</summary>
    public TransportException Refusal(bool siteToSite)
    {
        TransferCode? code = siteToSite ? Code : null;
        FailureClass failureClass = (code, Status) switch
        {
            (TransferCode.PortsDestinationFull, _) or (_, 429) or (null, 503) => FailureClass.Busy,
            (TransferCode.PortNotInValidState, _) or (_, 408 or 502 or 504) => FailureClass.Unavailable,
            (TransferCode.BadChecksum, _) => FailureClass.Checksum,
            (TransferCode.Unauthorized, _) or (_, 401 or 403 or 407) => FailureClass.Denied,
            (TransferCode.UnknownPort, _) => FailureClass.NotFound,
            (_, 421) => FailureClass.Tls,
            (_, 400) when Text.Contains("Invalid SNI", StringComparison.Ordinal) => FailureClass.Tls,
            (_, 400 or 409) when Place.Step == Step.Login => FailureClass.Denied,
            (_, 404) when Place.Step == Step.Commit || (siteToSite && Place.Step == Step.Transfer) => FailureClass.Unavailable,
            (_, 404) => FailureClass.NotFound,
            (_, >= 500) when siteToSite => FailureClass.Unavailable,
            (_, >= 400) or (TransferCode.CancelTransaction or TransferCode.Abort, 200) => FailureClass.Rejected,
            _ => FailureClass.Protocol,
        };
        string advice = failureClass == FailureClass.Tls ? " (set Tls.ServerName to a name of the server's, or list this host in nifi.web.proxy.host)" : "";
        return Place.Fail(failureClass, $"status {Status}{(code is null ? "" : $", code {(int)code} ({code})")}{Excerpt()}{advice}");
    }

    private string Excerpt()
    {
        if (IsHtml)
        {
            return " with an HTML page; is this the URL of NiFi, and its host listed in nifi.web.proxy.host?";
        }

        string text = Member("message") is { ValueKind: JsonValueKind.String } message ? message.GetRawText()[1..^1] : Text;
        text = string.IsNullOrEmpty(Secret) ? text : text.Replace(Secret, "***", StringComparison.Ordinal);
        text = string.Concat(text.Take(MostShown).Select(c => char.IsControl(c) ? ' ' : c)).Trim();
        return text.Length == 0 || Place.Step == Step.Login ? "" : $": {text}";
    }
}
