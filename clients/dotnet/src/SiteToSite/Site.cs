using System.Text.Json;

namespace Ffgen.SiteToSite;

/// <summary>What a site has said of its ports and nodes.</summary>
internal sealed record Site(Place Source, (string Id, string Name)[] InputPorts, (string Id, string Name)[] OutputPorts, Peer[] Peers)
{
    public static Site Parse(Answer answer, Peer[] peers) => Read(answer, "controller", controller =>
        controller.TryGetProperty("remoteSiteHttpListeningPort", out JsonElement port) && port.ValueKind != JsonValueKind.Null
            ? new Site(answer.Place, Ports(controller, "inputPorts"), Ports(controller, "outputPorts"), peers)
            : throw answer.Place.Fail(FailureClass.Rejected, "the site has Site-to-Site over HTTP turned off; set nifi.remote.input.http.enabled=true"));

    public static Peer[] ParsePeers(Answer answer, Addresses addresses) => Read(answer, "peers", peers =>
        peers.EnumerateArray().Select(peer => ParsePeer(peer, addresses)).OfType<Peer>().DistinctBy(peer => peer.Url).ToArray());

    /// <summary>Returns the id of the port with this id, or else with this name.</summary>
    public string FindPort(string wanted, bool sending)
    {
        (string Id, string Name)[] ports = sending ? InputPorts : OutputPorts;
        string? id = Array.Find(ports, port => port.Id == wanted).Id ?? Array.Find(ports, port => port.Name == wanted).Id;
        if (id is null)
        {
            string listed = ports.Length == 0 ? "none" : string.Join(", ", ports.Take(20).Select(port => Wire.ValueText.Of(port.Name)));
            throw Source.Fail(
                FailureClass.NotFound,
                $"no {(sending ? "input" : "output")} port {wanted} is listed (it lists {listed}); a port is hidden unless it allows remote access and a policy lets this client use it");
        }

        return Answer.IsPlainSegment(id) ? id : throw Source.Fail(FailureClass.Protocol, $"the id of port {wanted} cannot be part of a URL");
    }

    private static T Read<T>(Answer answer, string member, Func<JsonElement, T> parse)
    {
        try
        {
            return answer.Status == 200 && answer.Member(member) is { } element ? parse(element) : throw answer.Refusal(siteToSite: true);
        }
        catch (Exception error) when (error is InvalidOperationException or KeyNotFoundException or FormatException or ArgumentException)
        {
            throw answer.Place.Fail(FailureClass.Protocol, $"the JSON of {member} is not as NiFi writes it: {error.Message}", error);
        }
    }

    private static (string Id, string Name)[] Ports(JsonElement controller, string name) =>
        controller.TryGetProperty(name, out JsonElement ports) && ports.ValueKind != JsonValueKind.Null
            ? [.. ports.EnumerateArray().Select(port => (port.GetProperty("id").GetString() ?? "", port.GetProperty("name").GetString() ?? ""))]
            : [];

    private static Peer? ParsePeer(JsonElement peer, Addresses addresses)
    {
        string host = peer.GetProperty("hostname").GetString() ?? "";
        int port = peer.GetProperty("port").GetInt32();
        bool secure = peer.TryGetProperty("secure", out JsonElement flag) && flag.ValueKind == JsonValueKind.True;
        long queued = peer.TryGetProperty("flowFileCount", out JsonElement count) ? Math.Clamp(count.GetInt64(), 0, int.MaxValue) : 0;
        return Uri.CheckHostName(host) != UriHostNameType.Unknown && port is > 0 and <= ushort.MaxValue
            ? addresses.Resolve(host, port, secure, queued)
            : throw new FormatException("A peer's host or port is not valid.");
    }
}
