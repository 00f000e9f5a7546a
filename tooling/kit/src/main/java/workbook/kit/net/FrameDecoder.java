package workbook.kit.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import workbook.kit.threads.NamedThreadFactory;

/**
 * Decodes a connection's inbound bytes: the handshake, then length-prefixed frames. Confined to the event loop.
 *
 * <p>Netty's {@code LengthFieldBasedFrameDecoder} is slower here, because it retains and releases a slice per frame.
 */
final class FrameDecoder extends ByteToMessageDecoder {
    private final TcpConnection connection;
    private final @Nullable JoinToken token;
    private final Runnable onAccepted;
    private @Nullable Handshake handshake;

    FrameDecoder(TcpConnection connection, @Nullable JoinToken token, Runnable onAccepted) {
        this.connection = connection;
        this.token = token;
        this.onAccepted = onAccepted;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        handshake = new Handshake(connection.isOutbound(), token, bytes -> {
            var _ = context.writeAndFlush(Unpooled.wrappedBuffer(bytes));
        });
        handshake.sendHello();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        try {
            if (handshake != null && !connection.isTerminated() && handshake.readHandshake(in)) {
                handshake = null;
                onAccepted.run();
                connection.onHandshakeComplete();
            }
        } catch (Handshake.RejectedException rejection) {
            connection.closeImmediately(String.valueOf(rejection.getMessage()));
        }
        if (handshake == null) {
            connection.onBatchReceived(() -> readFrames(in));
        }
        if (connection.isTerminated()) {
            in.skipBytes(in.readableBytes());
        }
    }

    private void readFrames(ByteBuf in) {
        while (in.readableBytes() >= Integer.BYTES && !connection.isTerminated()) {
            long length = in.getUnsignedInt(in.readerIndex());
            if (length > Connection.MAX_FRAME_BYTES) {
                connection.closeImmediately(
                        CloseReasons.INVALID_FRAME + ": " + length + " bytes exceeds the size limit");
            } else if (in.readableBytes() < Integer.BYTES + length) {
                return;
            } else {
                byte[] frame = new byte[(int) length];
                in.skipBytes(Integer.BYTES).readBytes(frame);
                connection.onFrameReceived(frame);
            }
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            connection.scheduleFlush();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        connection.onPeerClosed();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException) {
            connection.onPeerClosed();
        } else {
            connection.closeImmediately(CloseReasons.INVALID_FRAME + ": " + cause);
            NamedThreadFactory.reportUncaught(cause);
        }
    }
}
