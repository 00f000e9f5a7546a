package workbook.kit.net;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import workbook.kit.InvalidInputException;
import workbook.kit.TerminalText;

/** Validates and binds listen addresses. Thread-safe. */
public final class ServerSockets {
    private static final int ACCEPT_BACKLOG = 1024;

    private ServerSockets() {}

    /**
     * Binds and releases {@code address}, for a library that opens its own socket. Returns the resolved host.
     *
     * @throws InvalidInputException if {@code address} cannot be bound, or is not loopback and there is no token
     */
    public static InetAddress checkBindable(Address address, boolean hasToken) {
        try (ServerSocketChannel socket = openSocket(address, hasToken)) {
            return socket.socket().getInetAddress();
        } catch (IOException e) {
            throw createBindError(address, String.valueOf(e.getMessage()));
        }
    }

    public static InvalidInputException createBindError(Address address, String reason) {
        return new InvalidInputException(
                "cannot listen on " + TerminalText.escapeLine(address.toString()) + ": " + reason);
    }

    static ServerSocketChannel openSocket(Address address, boolean hasToken) {
        InetAddress host = resolveHost(address.host());
        if (!hasToken && !host.isLoopbackAddress()) {
            throw createBindError(address, "other machines could reach it, so it needs a join token");
        }
        if (address.port() < 0 || address.port() > Address.MAX_PORT) {
            throw createBindError(address, "the port must be from 0 to " + Address.MAX_PORT);
        }
        try {
            return bindSocket(host, address);
        } catch (IOException e) {
            throw createBindError(address, String.valueOf(e.getMessage()));
        }
    }

    static InetAddress resolveHost(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new InvalidInputException("unknown host '" + TerminalText.escapeLine(host) + "'", e);
        }
    }

    private static ServerSocketChannel bindSocket(InetAddress host, Address address) throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            return socket.bind(new InetSocketAddress(host, address.port()), ACCEPT_BACKLOG);
        } catch (IOException | UnsupportedAddressTypeException e) {
            socket.close();
            boolean isLocalAddress = host.isAnyLocalAddress() || NetworkInterface.getByInetAddress(host) != null;
            if (!isLocalAddress || !(e instanceof BindException)) {
                throw createBindError(address, "that is not an address of this machine");
            }
            throw createBindError(address, "the port is in use" + (address.port() < 1024 ? " or reserved" : ""));
        }
    }
}
