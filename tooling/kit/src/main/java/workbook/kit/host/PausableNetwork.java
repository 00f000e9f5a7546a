package workbook.kit.host;

import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.kit.net.FrameListener;
import workbook.kit.net.Network;

/**
 * A network whose thread blocks on {@code pauseLatch} before each listener call, so a paused host stops reading. It
 * runs each batch of received frames through {@link FifoThreadPool#runBatch}.
 */
record PausableNetwork(Network network, PauseLatch pauseLatch, FifoThreadPool pool) implements Network {
    @Override
    public Address listen(Address address, FrameListener listener) {
        return network.listen(address, wrapListener(listener));
    }

    @Override
    public Connection connect(Address address, FrameListener listener) {
        return network.connect(address, wrapListener(listener));
    }

    private FrameListener wrapListener(FrameListener listener) {
        return new FrameListener() {
            @Override
            public void onFrame(Connection from, byte[] frame) {
                pauseLatch.awaitResume();
                listener.onFrame(from, frame);
            }

            @Override
            public void onBatch(Runnable frames) {
                pool.runBatch(() -> listener.onBatch(frames));
            }

            @Override
            public void onClosed(Connection connection, String reason) {
                pauseLatch.awaitResume();
                listener.onClosed(connection, reason);
            }
        };
    }
}
