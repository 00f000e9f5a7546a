package workbook.integrations.pekko.artery;

import java.io.NotSerializableException;
import org.apache.pekko.serialization.SerializerWithStringManifest;
import workbook.actors.spi.remote.PayloadSerializer;

/** Adapts the codec of module 04 to Pekko. A manifest selects a registered type and loads no class. Thread-safe. */
final class RecordSerializer extends SerializerWithStringManifest {
    /** Must be the same on every node. Pekko reserves 0 to 40. */
    private static final int IDENTIFIER = 7077;

    private final PayloadSerializer payloadSerializer;

    RecordSerializer(PayloadSerializer payloadSerializer) {
        this.payloadSerializer = payloadSerializer;
    }

    @Override
    public int identifier() {
        return IDENTIFIER;
    }

    @Override
    public String manifest(Object message) {
        return message.getClass().getName();
    }

    @Override
    public byte[] toBinary(Object message) {
        return payloadSerializer.serialize(message);
    }

    @Override
    public Object fromBinary(byte[] body, String manifest) throws NotSerializableException {
        var type = payloadSerializer.findRegisteredType(manifest);
        return payloadSerializer.deserialize(type.orElseThrow(() -> new NotSerializableException(manifest)), body);
    }
}
