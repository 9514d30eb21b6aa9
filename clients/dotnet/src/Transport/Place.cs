using System.Net;
using System.Security.Authentication;
using System.Security.Cryptography;

namespace Ffgen;

/// <summary>A step at a peer: where a failure happens.</summary>
internal readonly record struct Place(Step Step, string Peer)
{
    public TransportException Fail(FailureClass failureClass, string detail, Exception? cause = null) => new(failureClass, Step, Peer, detail, cause);

    public TransportException Local(Exception error) => Fail(FailureClass.Local, error.Message, error);

    /// <summary>Classifies what the network threw.</summary>
    public TransportException Broken(Exception error, Deadline deadline)
    {
        if (deadline.Token.IsCancellationRequested)
        {
            return deadline.CallerGaveUp
                ? Fail(FailureClass.Cancelled, "the caller gave up", error)
                : Fail(FailureClass.Timeout, $"no progress within {deadline.Timeout.TotalSeconds} s", error);
        }

        string detail = error.GetBaseException().Message;
        return error switch
        {
            _ when TlsCause(error) is { } cause => Fail(
                FailureClass.Tls,
                $"{cause.GetBaseException().Message} (set Tls.Ca to trust the server, Tls.ServerName if its certificate has another name, or Tls.Cert if it wants one)",
                error),
            HttpRequestException { HttpRequestError: HttpRequestError.ProxyTunnelError } tunnel
                when tunnel.StatusCode == HttpStatusCode.ProxyAuthenticationRequired || tunnel.Message.Contains("'407'") =>
                Fail(FailureClass.Denied, "the proxy wants a user and password that it knows", error),
            HttpRequestException { HttpRequestError: HttpRequestError.InvalidResponse or HttpRequestError.ConfigurationLimitExceeded }
                or HttpIOException { HttpRequestError: HttpRequestError.InvalidResponse } =>
                Fail(FailureClass.Protocol, "the answer is not HTTP; does the URL have the right scheme and port?", error),
            OperationCanceledException => Fail(FailureClass.Timeout, detail, error),
            _ => Fail(FailureClass.Unreachable, detail, error),
        };
    }

    // An alert after the handshake comes as an exception of a type that the runtime keeps to itself.
    private static Exception? TlsCause(Exception? error) =>
        error is null or AuthenticationException or CryptographicException || error.GetType().Name == "SslException" ? error : TlsCause(error.InnerException);
}
