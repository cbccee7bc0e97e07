package dev.weir.connectors.socket;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The fields {@code network} and {@code address}. */
record SocketEndpoint(String network, String address) {
    static final Field<String> ADDRESS = Field.required("address", Type.string(), "`HOST:PORT`, or a path for `unix`.");

    private static final Pattern HOST_AND_PORT = Pattern.compile("\\[?(.*?)]?:(\\d{1,5})");

    SocketEndpoint {
        Matcher parts = HOST_AND_PORT.matcher(address);
        if (!network.equals("unix") && !(parts.matches() && Integer.parseInt(parts.group(2)) <= 65_535)) {
            throw new IllegalArgumentException("address must be HOST:PORT");
        }
    }

    static Field<String> networkField(String... networks) {
        return Field.required("network", Type.choice(networks), "The kind of socket.");
    }

    /** Has lint check the address. */
    static Type<Config> block(Field<String> network, List<Field<?>> own) {
        return Type.block(
                        Stream.concat(Stream.of(network, ADDRESS), own.stream()).toList())
                .convert(config -> {
                    SocketEndpoint unused = of(config, network);
                    return config;
                });
    }

    static SocketEndpoint of(Config config, Field<String> network) {
        return new SocketEndpoint(config.get(network), config.get(ADDRESS));
    }

    /** {@code noHost} stands in for a host that is left out, as in {@code :6000}. */
    SocketAddress resolve(String noHost) throws UnknownHostException {
        Matcher parts = HOST_AND_PORT.matcher(address);
        if (network.equals("unix") || !parts.matches()) {
            return UnixDomainSocketAddress.of(address);
        }
        return new InetSocketAddress(
                InetAddress.getByName(parts.group(1).isEmpty() ? noHost : parts.group(1)),
                Integer.parseInt(parts.group(2)));
    }
}
