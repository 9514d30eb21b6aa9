/**
 * FlowFiles for Apache NiFi. Start from {@link io.github.ffgen.FlowFile}, {@link io.github.ffgen.Format}
 * for packages and {@link io.github.ffgen.Protocol} for Thrift.
 *
 * <p>The classes with {@code Wire} in their names are public because generated code calls them.
 */
package io.github.ffgen;
