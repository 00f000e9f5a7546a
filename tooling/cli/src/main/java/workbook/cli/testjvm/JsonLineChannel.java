package workbook.cli.testjvm;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import tools.jackson.databind.json.JsonMapper;

/**
 * Exchanges JSON lines over a loopback socket. Results do not use standard output, so tested code cannot forge them by
 * printing. Sending is thread-safe; only one thread may receive.
 */
final class JsonLineChannel implements Closeable {
    private static final JsonMapper JSON = new JsonMapper();

    private final Socket socket;
    private final BufferedReader in;

    JsonLineChannel(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        this.socket = socket;
        this.in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    }

    void sendMessage(Object message) throws IOException {
        sendLine(JSON.writeValueAsString(message));
    }

    synchronized void sendLine(String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    <T> T receiveMessage(Class<T> type) throws IOException {
        return JSON.readValue(receiveLine(), type);
    }

    String receiveLine() throws IOException {
        String line = in.readLine();
        if (line == null) {
            throw new EOFException();
        }
        return line;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
