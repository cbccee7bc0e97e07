package dev.weir.bench.bare;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/** Reads every request into the same direct buffer and writes it from there, so only the kernel copies records. */
final class BareConnection extends ChannelInboundHandlerAdapter {
    /** Twice the producer's {@code max.request.size}. */
    private static final int MAX_FRAME_BYTES = 2 << 20;

    private final BareResponses answers;
    private final FileChannel file;
    private final ByteBuf frame = Unpooled.directBuffer(MAX_FRAME_BYTES, MAX_FRAME_BYTES);

    BareConnection(BareResponses answers, FileChannel file) {
        this.answers = answers;
        this.file = file;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().config().setRecvByteBufAllocator(new RestOfFrame());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        frame.release();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) throws IOException {
        ByteBuf piece = (ByteBuf) message;
        frame.writerIndex(frame.writerIndex() + piece.readableBytes());
        piece.release();
        if (missingBytes() == 0) {
            ByteBuffer response = serve(frame.nioBuffer(Integer.BYTES, frame.getInt(0)));
            frame.clear();
            var unused = context.writeAndFlush(
                    context.alloc().buffer().writeInt(response.remaining()).writeBytes(response));
        }
    }

    private int missingBytes() {
        return Integer.BYTES + (frame.writerIndex() < Integer.BYTES ? 0 : frame.getInt(0)) - frame.writerIndex();
    }

    private ByteBuffer serve(ByteBuffer request) throws IOException {
        RequestHeader header = RequestHeader.parse(request);
        ApiMessage answer = answers.to(header, request.duplicate());
        while (header.apiKey() == ApiKeys.PRODUCE && request.hasRemaining()) {
            file.write(request);
        }
        var responseHeader = header.toResponseHeader();
        return RequestUtils.serialize(
                responseHeader.data(), responseHeader.headerVersion(), answer, header.apiVersion());
    }

    private final class RestOfFrame extends DefaultMaxMessagesRecvByteBufAllocator {
        @Override
        @SuppressWarnings("deprecation") // Netty has no other way to choose the buffer of a read.
        public RecvByteBufAllocator.Handle newHandle() {
            return new MaxMessageHandle() {
                @Override
                public int guess() {
                    return missingBytes();
                }

                @Override
                public ByteBuf allocate(ByteBufAllocator unused) {
                    return frame.retainedSlice(frame.writerIndex(), missingBytes())
                            .clear();
                }
            };
        }
    }
}
