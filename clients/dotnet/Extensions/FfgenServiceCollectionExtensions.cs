using Ffgen;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

namespace Microsoft.Extensions.DependencyInjection;

/// <summary>
/// Registers NiFi clients as singletons, under their classes and their interfaces. A client with a name is a keyed
/// service, with options of that name. An <see cref="IRetryPolicy"/> among the services replaces the default one.
/// </summary>
public static partial class FfgenServiceCollectionExtensions
{
    /// <summary>Adds a <see cref="SiteToSiteClient"/>, and returns the builder of its <see cref="HttpClient"/>.</summary>
    public static IHttpClientBuilder AddSiteToSiteClient(this IServiceCollection services, Action<SiteToSiteOptions> configure, string? name = null)
    {
        services.AddKeyedSingleton<IFlowFileReceiver>(name, (provider, _) => provider.Client<SiteToSiteClient>(name));
        return services.AddClient(configure, name, (options, http) => new SiteToSiteClient(options, http));
    }

    /// <summary>Adds a <see cref="ListenHttpClient"/>, and returns the builder of its <see cref="HttpClient"/>.</summary>
    public static IHttpClientBuilder AddListenHttpClient(this IServiceCollection services, Action<ListenHttpOptions> configure, string? name = null) =>
        services.AddClient(configure, name, (options, http) => new ListenHttpClient(options, http));

    private static IHttpClientBuilder AddClient<TClient, TOptions>(
        this IServiceCollection services, Action<TOptions> configure, string? name, Func<TOptions, HttpClient, TClient> create)
        where TClient : class, IFlowFileSender
        where TOptions : ClientOptions
    {
        string httpName = $"{typeof(TClient).FullName}{(name is null ? "" : ".")}{name}";
        services.AddOptions<TOptions>(name).Configure(configure).PostConfigure<IServiceProvider>((options, provider) =>
        {
            ILogger logger = provider.GetRequiredService<ILogger<TClient>>();
            options.Log ??= (message, error) => Recovering(logger, message, error);
            options.RetryPolicy ??= provider.GetService<IRetryPolicy>();
        });
        services.AddKeyedSingleton(name, (provider, _) => create(OptionsOf(provider), provider.GetRequiredService<IHttpClientFactory>().CreateClient(httpName)));
        services.AddKeyedSingleton<IFlowFileSender>(name, (provider, _) => provider.Client<TClient>(name));

        // The handler renews its own connections, and each step has its own deadline.
        return services.AddHttpClient(httpName, http => http.Timeout = Timeout.InfiniteTimeSpan)
            .ConfigurePrimaryHttpMessageHandler(provider => OptionsOf(provider).CreateHandler())
            .SetHandlerLifetime(Timeout.InfiniteTimeSpan)
            .RedactLoggedHeaders(["Authorization", "Proxy-Authorization", "Set-Cookie"]);

        TOptions OptionsOf(IServiceProvider provider) => provider.GetRequiredService<IOptionsMonitor<TOptions>>().Get(name);
    }

    private static TClient Client<TClient>(this IServiceProvider provider, string? name)
        where TClient : notnull => name is null ? provider.GetRequiredService<TClient>() : provider.GetRequiredKeyedService<TClient>(name);

    [LoggerMessage(Level = LogLevel.Warning, Message = "{Message}")]
    private static partial void Recovering(ILogger logger, string message, Exception error);
}
