package dev.weir.harness;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.utils.Utils;

/** One connection to a broker on loopback, for requests that no stock client would send in that form. */
public final class WireConnection implements AutoCloseable {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(60);

    private final Socket socket;
    private final DataInputStream in;

    public WireConnection(String bootstrapServers) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), Utils.getPort(bootstrapServers));
        socket.setSoTimeout((int) LONGEST_SILENCE.toMillis());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    public AbstractResponse exchange(ApiMessage request, short version) throws IOException {
        var header = new RequestHeader(ApiKeys.forId(request.apiKey()), version, "wire", 1);
        ByteBuffer body = RequestUtils.serialize(header.data(), header.headerVersion(), request, version);
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.remaining());
        socket.getOutputStream().write(frame.putInt(body.remaining()).put(body).array());
        return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
