package workbook.kit.net;

/** A node's transport: TCP or the simulated network. */
public interface Network {
    /**
     * Accepts connections on {@code address} until the node stops. Port 0 selects an ephemeral port.
     *
     * @return the bound address
     * @throws workbook.kit.InvalidInputException if {@code address} is in use or is not a local address
     */
    Address listen(Address address, FrameListener listener);

    /** Connects to {@code address} asynchronously. A failure is reported to {@link FrameListener#onClosed}. */
    Connection connect(Address address, FrameListener listener);
}
