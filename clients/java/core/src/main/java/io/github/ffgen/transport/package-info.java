/**
 * Clients of NiFi's ListenHTTP processor and of Site-to-Site over HTTP: {@link
 * io.github.ffgen.transport.ListenHttpClient} and {@link io.github.ffgen.transport.SiteToSiteClient}.
 */
package io.github.ffgen.transport;
