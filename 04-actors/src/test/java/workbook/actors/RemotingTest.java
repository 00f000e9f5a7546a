package workbook.actors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static workbook.testkit.ExceptionAssertions.assertDoesNotThrow;
import static workbook.testkit.ExceptionAssertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;
import workbook.actors.api.ActorPath;
import workbook.actors.api.ActorRef;
import workbook.actors.spi.InternalActorRef;
import workbook.actors.spi.PathParser;
import workbook.actors.spi.remote.Associations;
import workbook.actors.spi.remote.EnvelopeCodec;
import workbook.actors.spi.remote.PayloadSerializer;
import workbook.actors.spi.remote.RefCodec;
import workbook.actors.spi.remote.RemoteEnvelope;
import workbook.actors.spi.remote.UniqueAddress;
import workbook.kit.net.Address;
import workbook.kit.net.Connection;
import workbook.testkit.CallSequence;
import workbook.testkit.DataRaces;
import workbook.testkit.DesignRules;
import workbook.testkit.Exercise;
import workbook.testkit.PropertyCheck;
import workbook.testkit.Reachability;
import workbook.testkit.SimilarIds;
import workbook.testkit.Step;

@Exercise
@Tag("04")
@Tag("4.8")
class RemotingTest {
    private static final Address LOCAL_ADDRESS = new Address("here", 7077);
    private static final Address REMOTE_ADDRESS = new Address("there", 9527);

    record TextMessage(String text) {}

    record Unregistered(String text) {}

    /** A connection that records the frames passed to {@code send}. */
    private static final class RecordingConnection implements Connection {
        final List<byte[]> sentFrames = new ArrayList<>();
        boolean full;

        @Override
        public boolean send(byte[] frame) {
            if (sentFrames.contains(frame)) {
                throw new AssertionError("Rule 21: a frame was sent again. Retrying would block the sender");
            }
            sentFrames.add(frame);
            return !full;
        }

        @Override
        public void close() {
            throw new AssertionError("The registry only stores routes, and must not close a connection");
        }
    }

    private final PathParser pathParser = new ActorPathParser();
    private final List<RecordingConnection> outboundConnections = new ArrayList<>();
    private final List<Address> connectedAddresses = new ArrayList<>();
    private Consumer<RecordingConnection> onConnect = _ -> {};
    private final Associations associations = new AssociationRegistry(this::openConnection);
    private final UniqueAddress remoteSystem = new UniqueAddress(REMOTE_ADDRESS, 1);

    @Nested
    @Step(number = 1, title = "Parse a path")
    class PathParsing {
        @Test
        void parsesLocalAndRemotePaths() {
            assertThat(pathParser.parse("workbook://sys/user/a"))
                    .as("A path with no address is local")
                    .isEqualTo(ActorPath.ofLocal("sys", "user", "a"));
            assertThat(pathParser.parse("workbook://my-sys_2@there:9527/user/$1a/*"))
                    .as("A remote path has a host and a port")
                    .isEqualTo(ActorPath.ofRemote("my-sys_2", REMOTE_ADDRESS, "user", "$1a", "*"));
            assertThat(pathParser.parse("workbook://sys/").names())
                    .as("The root has no names")
                    .isEmpty();
        }

        @Test
        void parsesAnIpv6HostWithoutItsBrackets() {
            assertThat(pathParser.parse("workbook://sys@[fe80::1]:65535/user").address())
                    .as("The brackets are not part of the host")
                    .contains(new Address("fe80::1", 65_535));
        }

        @Test
        void parsesAVeryDeepPath() {
            String deep = "workbook://sys" + "/a".repeat(30_000);

            assertDoesNotThrow(
                    "A path may have 30,000 names. A regular expression uses stack for each repetition of a group, "
                            + "so check the names one at a time",
                    () -> pathParser.parse(deep));

            assertThat(pathParser.parse(deep).names().size())
                    .as("Every name is in the result")
                    .isEqualTo(30_000);
        }

        @Test
        void rejectsMalformedPaths() {
            List<String> invalidSuffixes = List.of(
                    "",
                    "/user",
                    "sys",
                    "-sys/user",
                    "sys@there/user",
                    "sys@:1/user",
                    "sys@there:/user",
                    "sys@there:65536/user",
                    "sys@there:-1/user",
                    "sys@there:99999999999/user",
                    "sys@::1:1/user",
                    "sys//user",
                    "sys/user/",
                    "sys/user/a b",
                    "sys/user/..",
                    "sys/user/a*",
                    "sys/user/a#1",
                    "sys/user/é",
                    "sys/user\n",
                    "sys//",
                    "sys/user//",
                    "sys/user//a",
                    "sys/**",
                    "sys/*a",
                    "sys/user/a:b",
                    "sys@/user",
                    "sys@there:1",
                    "@there:1/user",
                    "sys@a@b:1/user",
                    "sys@there:1:2/user",
                    "sys@[::1]/user",
                    "sys@[::1:1/user",
                    "sys@::1]:1/user",
                    "sys@[::1]x:1/user",
                    "sys@[::1]11/user",
                    "sys@[]:1/user");
            Stream.concat(
                            Stream.of(
                                    "",
                                    "/user/a",
                                    "akka://sys/user",
                                    "WORKBOOK://sys/user",
                                    "workbook:/sys/user",
                                    " workbook://sys/user",
                                    "xworkbook://sys/user",
                                    "workbook://workbook://sys/user"),
                            invalidSuffixes.stream().map("workbook://"::concat))
                    .forEach(this::assertMalformed);
        }

        @Test
        void roundTripsAnyPath() {
            Arbitrary<String> name =
                    Arbitraries.strings().withChars("aZ9_-").ofMaxLength(5).map("n"::concat);
            Arbitrary<Address> address = Combinators.combine(
                            Arbitraries.of("127.0.0.1", "::1", "a.example", "caller-3f", "pc_7"),
                            Arbitraries.integers().between(0, 65_535))
                    .as(Address::new);
            PropertyCheck.checkForAll(
                    Combinators.combine(name, address.optional(), name.list().ofMaxSize(4))
                            .as(ActorPath::new),
                    path -> assertThat(pathParser.parse(path.toString()))
                            .as("parse reads the format of ActorPath.toString")
                            .isEqualTo(path));
        }

        @Test
        void acceptsExactlyTheDocumentedCharacters() {
            assertCharacters("workbook://%sx/user", "");
            assertCharacters("workbook://x%sx@there:1/user", "-_");
            assertCharacters("workbook://sys@%s:1/user", "-_.");
            assertCharacters("workbook://sys@x%sx:1/user", "-_.");
            assertCharacters("workbook://sys/user/%s", "$*");
            assertCharacters("workbook://sys/%sx/a", "$");
            assertCharacters("workbook://sys/x%sx/a", "-_./");
            assertCharacters("workbook://sys@there:1/user/$%s", "-_.");
            assertCharacters("workbook://sys/user/x.%s", "-_.");
            assertCharacters("workbook://sys/a/b/x%sx/c/d", "-_./");
            assertCharacters("workbook://%s/", "");
            assertCharacters("workbook://sys@x%s:1/", "-_.");
            assertCharacters("workbook://sys@[fe80::1%x%sx]:1/user", "-_.");
        }

        @Test
        void acceptsExactlyThePortsFrom0To65535() {
            for (String port : List.of("0", "00", "1", "080", "32768", "65535", "007077", "0".repeat(20) + "1")) {
                String text = "workbook://sys@there:" + port + "/user";
                assertDoesNotThrow(
                        "A port is any digits whose value is from 0 to 65535: " + text, () -> pathParser.parse(text));
                assertThat(pathParser.parse(text).address())
                        .as("The port of %s is decimal", text)
                        .contains(new Address("there", Integer.parseInt(port)));
            }
            Stream.of(
                            "+1",
                            "-0",
                            " 1",
                            "1 ",
                            "1a",
                            "0x1",
                            "1.0",
                            "\u0663",
                            "65536",
                            "0065536",
                            "99999",
                            "100000",
                            "4294967297",
                            "9".repeat(30))
                    .flatMap(
                            port -> Stream.of("there:" + port + "/user", "there:" + port + "/", "[::1]:" + port + "/a"))
                    .forEach(suffix -> assertMalformed("workbook://sys@" + suffix));
        }

        @Test
        void acceptsOnlyAnIpv6AddressInBrackets() {
            for (String host : List.of("::", "0:0:0:0:0:0:0:1", "FE80::aB", "::ffff:10.0.0.7", "fe80::1%remote0")) {
                String text = "workbook://sys@[" + host + "]:7077/user";
                assertDoesNotThrow("Address.isIpv6Literal accepts the host of " + text, () -> pathParser.parse(text));
                assertThat(pathParser.parse(text).address())
                        .as("The host is the text between the brackets")
                        .contains(new Address(host, 7077));
            }
            Stream.of(":", "not:hex", "1:2", "1::2::3", "::1%", "10.0.0.7", "there")
                    .forEach(host -> assertMalformed("workbook://sys@[" + host + "]:7077/user"));
        }

        @Test
        void keepsNoStateOfAParsedPath() {
            assertStateless(pathParser, number -> pathParser.parse("workbook://sys/user/a" + number));
        }

        @Test
        void hasNoDataRace() {
            DataRaces.of(ActorPathParser.class)
                    .calledByAnyThread("parse")
                    .assertNone("Threads share this object, so keep it stateless.");
        }

        @Test
        void limitsTheLengthOfNoPart() {
            String part = "a-1".repeat(3000);
            ActorPath path = ActorPath.ofRemote(part, new Address(part, 1), part, "*", "$", part);
            assertDoesNotThrow(
                    "A system, a host and a name may have any length", () -> pathParser.parse(path.toString()));
            assertThat(pathParser.parse(path.toString()).equals(path))
                    .as("parse preserves a system, a host and names of %d characters", part.length())
                    .isTrue();

            String names = "/a".repeat(10_000);
            String malformed = "workbook://sys" + names + "/.." + names;
            Throwable thrown = assertThrows(
                    "The name .. is malformed, even among 20,000 valid names",
                    IllegalArgumentException.class,
                    () -> pathParser.parse(malformed));
            assertThat(String.valueOf(thrown.getMessage()).contains(malformed))
                    .as("The exception's message contains the whole text")
                    .isTrue();
        }

        /** Checks that {@code %s} in {@code format} accepts only ASCII letters, digits and {@code punctuation}. */
        private void assertCharacters(String format, String punctuation) {
            for (char character : NameCharacters.CANDIDATES.toCharArray()) {
                String text = format.replace("%s", String.valueOf(character));
                if (NameCharacters.isAlphanumeric(character) || punctuation.indexOf(character) >= 0) {
                    assertDoesNotThrow(text + " is a valid path", () -> pathParser.parse(text));
                    assertThat(pathParser.parse(text))
                            .as("parse preserves every character")
                            .hasToString(text);
                } else {
                    assertMalformed(text);
                }
            }
        }

        private void assertMalformed(String text) {
            assertRejected("'" + text + "' is a malformed path", text, () -> pathParser.parse(text));
        }
    }

    @Nested
    @Step(number = 2, title = "Encode an envelope")
    class EnvelopeEncoding {
        private final List<Object> serializedMessages = new ArrayList<>();
        private Runnable onSerializerCall = () -> {};

        /** Uses a stub serializer instead of CBOR: the payload has one byte for each character of the text. */
        private final EnvelopeCodec envelopeCodec = new BinaryEnvelopeCodec(new PayloadSerializer() {
            @Override
            public Optional<Class<?>> findRegisteredType(String className) {
                return className.equals(TextMessage.class.getName())
                        ? Optional.of(TextMessage.class)
                        : Optional.empty();
            }

            @Override
            public byte[] serialize(Object message) {
                onSerializerCall.run();
                serializedMessages.add(message);
                return (message instanceof TextMessage textMessage ? textMessage.text() : "?").getBytes(ISO_8859_1);
            }

            @Override
            public Object deserialize(Class<?> type, byte[] payload) {
                onSerializerCall.run();
                assertThat(type)
                        .as("Rule 19: decode tried to deserialize a class that is not registered")
                        .isEqualTo(TextMessage.class);
                return new TextMessage(new String(payload, ISO_8859_1));
            }
        });

        @Test
        void encodesFourStringsAndThePayload() throws IOException {
            byte[] expected = createFrame(TextMessage.class.getName(), "héllo");

            assertThat(envelopeCodec.encode(createEnvelope(new TextMessage("héllo"))))
                    .as("A frame is four writeUTF strings and the payload, with nothing else")
                    .isEqualTo(expected);
            assertThat(envelopeCodec.decode(expected))
                    .as("decode returns the envelope that the frame encodes")
                    .isEqualTo(createEnvelope(new TextMessage("héllo")));
        }

        @Test
        void encodeRejectsAnUnregisteredType() {
            envelopeCodec.encode(createEnvelope(new TextMessage("x")));
            serializedMessages.clear();
            assertRejected(
                    "Rule 19: encode must reject it, or the receiver would close the connection",
                    "Unregistered",
                    () -> envelopeCodec.encode(createEnvelope(new Unregistered("x"))));
            assertThat(serializedMessages)
                    .as("Rule 19: check the type before calling serialize")
                    .isEmpty();
        }

        @Test
        void decodeRejectsAnUnregisteredType() throws IOException {
            String registered = TextMessage.class.getName();
            envelopeCodec.decode(createFrame(registered, "x"));
            for (String type : List.of(
                    Unregistered.class.getName(),
                    "java.lang.String",
                    "TextMessage",
                    "",
                    registered + " ",
                    registered + "$1",
                    registered.replace('$', '.'),
                    "[L" + registered + ";")) {
                byte[] frame = createFrame(type, "x");

                assertThrows(
                        "Rule 19: the type '" + type + "' is not registered",
                        IllegalArgumentException.class,
                        () -> envelopeCodec.decode(frame));
            }
        }

        @Test
        void appliesTheSizeLimitToTheWholeFrame() throws IOException {
            String maxPayload =
                    "x".repeat(Connection.MAX_FRAME_BYTES - createFrame(TextMessage.class.getName(), "").length);

            assertThat(envelopeCodec.encode(createEnvelope(new TextMessage(maxPayload))).length)
                    .as("A frame of exactly MAX_FRAME_BYTES is valid")
                    .isEqualTo(Connection.MAX_FRAME_BYTES);
            assertRejected(
                    "With its header, the frame is too large",
                    "TextMessage",
                    () -> envelopeCodec.encode(createEnvelope(new TextMessage(maxPayload + "x"))));
            assertRejected(
                    "The origin has 6 characters but 7 bytes, so the frame is too large",
                    "TextMessage",
                    () -> envelopeCodec.encode(
                            new RemoteEnvelope("\u00f3rigin", "recipient", "sender", new TextMessage(maxPayload))));
            assertDoesNotThrow(
                    "decode accepts a frame of exactly MAX_FRAME_BYTES",
                    () -> envelopeCodec.decode(createFrame(TextMessage.class.getName(), maxPayload)));
        }

        @Test
        void rejectsAPathTooLongToEncode() {
            for (String path : List.of("a".repeat(65_536), "é".repeat(32_768))) {
                TextMessage message = new TextMessage("");
                for (RemoteEnvelope envelope : List.of(
                        new RemoteEnvelope(path, "", "", message),
                        new RemoteEnvelope("", path, "", message),
                        new RemoteEnvelope("", "", path, message))) {
                    assertRejected(
                            "writeUTF cannot write a path of 65,536 bytes",
                            "TextMessage",
                            () -> envelopeCodec.encode(envelope));
                }
            }
        }

        @Test
        void rejectsATruncatedFrame() throws IOException {
            byte[] header = createFrame(TextMessage.class.getName(), "");
            for (int length = 0; length < header.length; length++) {
                byte[] truncated = Arrays.copyOf(header, length);
                assertThrows(
                        "A frame of only " + length + " bytes is malformed",
                        IllegalArgumentException.class,
                        () -> envelopeCodec.decode(truncated));
            }
        }

        @Test
        void rejectsRandomBytes() {
            PropertyCheck.checkForAll(
                    Arbitraries.bytes().array(byte[].class).ofMaxSize(64),
                    randomBytes -> assertThrows(
                            "Random bytes are a malformed frame",
                            IllegalArgumentException.class,
                            () -> envelopeCodec.decode(randomBytes)));
        }

        @Test
        void preservesAnyHeaderAndPayload() throws IOException {
            String allBytes =
                    IntStream.range(0, 256).mapToObj(Character::toString).collect(Collectors.joining());
            List<String> paths = List.of("", " a ", "é\0\ud83d\ude00", "a".repeat(200), "a".repeat(65_535));
            List<String> payloads = List.of("", "\0", allBytes, allBytes.repeat(300), " ");
            for (int index = 0; index < paths.size(); index++) {
                String path = paths.get(index);
                RemoteEnvelope envelope = new RemoteEnvelope(path, path, path, new TextMessage(payloads.get(index)));
                byte[] frame = createFrame(List.of(path, path, path, TextMessage.class.getName()), payloads.get(index));
                String sizes = "paths of " + path.length() + " characters and a payload of "
                        + payloads.get(index).length() + " bytes";

                assertDoesNotThrow(
                        "An envelope may have " + sizes, () -> envelopeCodec.decode(envelopeCodec.encode(envelope)));
                assertThat(Arrays.mismatch(envelopeCodec.encode(envelope), frame))
                        .as("With %s, the frame must not differ from writeUTF's layout at any index", sizes)
                        .isEqualTo(-1);
                assertThat(envelopeCodec.decode(frame).equals(envelope))
                        .as("With %s, decode must return every string and payload byte unchanged", sizes)
                        .isTrue();
            }
        }

        @Test
        void rejectsAnInvalidStringInTheHeader() throws IOException {
            int headerLength = createFrame(TextMessage.class.getName(), "").length;
            for (int index = 0; index < headerLength; index++) {
                byte[] frame = createFrame(TextMessage.class.getName(), "x");
                frame[index] = (byte) 0xFF;

                assertThrows(
                        "With the byte 0xFF at index " + index + ", readUTF rejects a length or a character",
                        IllegalArgumentException.class,
                        () -> envelopeCodec.decode(frame));
            }
        }

        @Test
        void recoversFromAPayloadThatTheSerializerRejects() throws IOException {
            RemoteEnvelope envelope = createEnvelope(new TextMessage("x"));
            byte[] frame = createFrame(TextMessage.class.getName(), "x");
            onSerializerCall = () -> {
                throw new IllegalArgumentException("invalid payload");
            };
            assertThrows(
                    "serialize rejected the message",
                    IllegalArgumentException.class,
                    () -> envelopeCodec.encode(envelope));
            assertThrows(
                    "deserialize rejected the payload",
                    IllegalArgumentException.class,
                    () -> envelopeCodec.decode(frame));
            onSerializerCall = () -> {};

            assertThat(envelopeCodec.encode(envelope))
                    .as("A failed call must not affect the next frame")
                    .isEqualTo(frame);
        }

        @Test
        void keepsNoStateOfAFrame() {
            assertStateless(
                    envelopeCodec,
                    number ->
                            envelopeCodec.decode(envelopeCodec.encode(createEnvelope(new TextMessage("a" + number)))));
        }

        @Test
        void hasNoDataRace() {
            DataRaces.of(BinaryEnvelopeCodec.class)
                    .calledByAnyThread("encode", "decode")
                    .assertNone("Threads share this object, so keep it stateless.");
        }

        private static RemoteEnvelope createEnvelope(Object message) {
            return new RemoteEnvelope("origin", "recipient", "sender", message);
        }

        private static byte[] createFrame(String type, String payload) throws IOException {
            return createFrame(List.of("origin", "recipient", "sender", type), payload);
        }

        private static byte[] createFrame(List<String> header, String payload) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream out = new DataOutputStream(bytes);
            for (String field : header) {
                out.writeUTF(field);
            }
            out.write(payload.getBytes(ISO_8859_1));
            return bytes.toByteArray();
        }
    }

    @Nested
    @Step(number = 3, title = "Encode a ref")
    class RefEncoding {
        private static final long LOCAL_INCARNATION = 8_214_000_000L;

        private final RefCodec refCodec = createRefCodec(new UniqueAddress(LOCAL_ADDRESS, LOCAL_INCARNATION));

        @Test
        void encodesALocalRefWithTheLocalAddress() {
            assertThat(refCodec.encode(new StubActorRef(ActorPath.ofLocal("sys", "user", "a"), LOCAL_INCARNATION, 3)))
                    .as("A local ref is encoded with the address from provider")
                    .isEqualTo("workbook://sys@here:7077/user/a#8214000000.3");
        }

        @Test
        void preservesTheAddressOfAThirdSystem_sRef() {
            InternalActorRef third = new StubActorRef(ActorPath.ofRemote("sys", REMOTE_ADDRESS, "user", "b"), 5, 4);

            assertThat(refCodec.encode(third))
                    .as("Rule 20: encoding a remote ref must preserve its address")
                    .isEqualTo("workbook://sys@there:9527/user/b#5.4");
            assertThat(refCodec.decode(refCodec.encode(third)))
                    .as("Rule 20: a decoded remote ref has the original path, incarnation and uid")
                    .isEqualTo(third)
                    .hasToString(third.toString());
        }

        @Test
        void decodesARefOfThisIncarnationAsLocal() {
            assertThat(refCodec.decode("workbook://sys@localhost:7077/user/a#8214000000.3"))
                    .as("Rule 20: a ref with the local incarnation is local, even under a host alias")
                    .hasToString("workbook://sys/user/a")
                    .isEqualTo(new StubActorRef(ActorPath.ofLocal("sys"), LOCAL_INCARNATION, 3));
        }

        @Test
        void decodesARefOfAnEarlierIncarnationAsRemote() {
            assertThat(refCodec.decode("workbook://sys@here:7077/user/a#77.3"))
                    .as("Rule 20: a ref of an earlier incarnation is not local, even with the same path")
                    .hasToString("workbook://sys@here:7077/user/a");
        }

        @Test
        void roundTripsANegativeUid() {
            InternalActorRef original =
                    new StubActorRef(ActorPath.ofRemote("sys", REMOTE_ADDRESS, "user", "b"), 5, Integer.MIN_VALUE);

            assertDoesNotThrow(
                    "Rule 20: a uid is negative after its counter has overflowed",
                    () -> refCodec.decode(refCodec.encode(original)));

            assertThat(refCodec.decode(refCodec.encode(original)))
                    .as("Rule 20: the decoded ref equals the original")
                    .isEqualTo(original);
        }

        @Test
        void rejectsMalformedRefs() {
            Stream.of(
                            "/a#1.2",
                            "@here:1/a",
                            "@here:1/a#1",
                            "@here:1/a#x.2",
                            "@here:1/a#1.",
                            "@here:1/a#1.2.3",
                            "@here:1/a#1.99999999999",
                            "/a#8214000000.2",
                            "@here:1/a#",
                            "@here:1/a#.2",
                            "@here:1/a#12",
                            "@here:1/a#1,2",
                            "@here:1/a#1.2.",
                            "@here:1/a#1.2#",
                            "@here:1/a#1.2#3.4",
                            "@here:1/a##1.2",
                            "@here:1/a#1.2x",
                            "@here:1/a#1.2\n",
                            "@here:1/a.b",
                            "@here:1/a.b#1",
                            "@here:1/a#1.2147483648",
                            "@here:1/a#1.-2147483649",
                            "@here:1/a#9223372036854775808.2",
                            "@here:1/a#8214000000.4294967299",
                            "@here:1/a#8214000000.",
                            "@here:1/a# 1.2",
                            "@here:1/a#1. 2",
                            "@here:1/a#1.2 ",
                            "@here:1/a#0x1.2",
                            "@here:1/a#1.--2",
                            "@here:1/a/#1.2",
                            "@here:1/a b#1.2",
                            "@here:1/a b#8214000000.2")
                    .map("workbook://sys"::concat)
                    .forEach(text -> assertThrows(
                            text + " is a malformed ref", IllegalArgumentException.class, () -> refCodec.decode(text)));
        }

        @Test
        void roundTripsAnyPathIncarnationAndUid() {
            List<ActorPath> paths = List.of(
                    ActorPath.ofRemote("other", new Address("10.0.0.7", 0), "user", "a.1", "$2"),
                    ActorPath.ofRemote("sys", new Address("fe80::1", 65_535)),
                    ActorPath.ofRemote("sys", LOCAL_ADDRESS, "temp", "$7"));
            for (ActorPath path : paths) {
                for (long incarnation : List.of(
                        1L,
                        LOCAL_INCARNATION + 1,
                        LOCAL_INCARNATION + (1L << 32),
                        Long.MAX_VALUE - 1,
                        Long.MAX_VALUE,
                        LOCAL_INCARNATION)) {
                    for (int uid : List.of(0, -1, 10, Integer.MAX_VALUE, Integer.MIN_VALUE)) {
                        InternalActorRef ref = new StubActorRef(path, incarnation, uid);
                        String encoded = path + "#" + incarnation + "." + uid;
                        assertThat(refCodec.encode(ref))
                                .as("Rule 20: a path that has an address keeps it")
                                .isEqualTo(encoded);
                        assertDoesNotThrow(encoded + " is a valid ref", () -> refCodec.decode(encoded));
                        ActorRef decoded = refCodec.decode(encoded);

                        assertThat(decoded)
                                .as("Rule 20: decode preserves the incarnation and the uid of %s", encoded)
                                .isEqualTo(ref);
                        assertThat(decoded.path())
                                .as("Rule 20: %s is local exactly if its incarnation is %d", encoded, LOCAL_INCARNATION)
                                .isEqualTo(
                                        incarnation == LOCAL_INCARNATION
                                                ? new ActorPath(path.system(), Optional.empty(), path.names())
                                                : path);
                    }
                }
            }
        }

        @Test
        void keepsNoStateOfARef() {
            assertStateless(refCodec, number -> {
                refCodec.encode(new StubActorRef(ActorPath.ofLocal("sys", "user", "a"), LOCAL_INCARNATION, number));
                refCodec.decode("workbook://sys@there:1/user/a#5." + number);
            });
        }

        @Test
        void hasNoDataRace() {
            DataRaces.of(ActorRefCodec.class)
                    .calledByAnyThread("encode", "decode")
                    .assertNone("Threads share this object, so keep it stateless.");
        }

        @Test
        void usesAnyLocalAddressAndIncarnation() {
            long incarnation = Long.MAX_VALUE - 2;
            for (Address address : List.of(new Address("fe80::1%br-0", 7077), new Address("Caller-3f", 0))) {
                RefCodec codec = createRefCodec(new UniqueAddress(address, incarnation));
                for (ActorPath path : List.of(ActorPath.ofLocal("a"), ActorPath.ofLocal("user", "user", "$1", "a.2"))) {
                    String prefix = "workbook://" + path.system() + "@" + address + path.toStringWithoutAddress() + "#";
                    assertThat(codec.encode(new StubActorRef(path, incarnation, -7)))
                            .as("A local ref has the local address, in the format of Address.toString")
                            .isEqualTo(prefix + incarnation + ".-7");
                    assertThat(codec.decode(prefix + incarnation + ".-7").path())
                            .as("Rule 20: a ref with the local incarnation is local")
                            .isEqualTo(path);
                    assertThat(codec.decode(prefix + (incarnation + 1) + ".-7")
                                    .path()
                                    .address())
                            .as("Rule 20: a ref with any other incarnation is remote")
                            .contains(address);
                }
            }
        }

        private RefCodec createRefCodec(UniqueAddress localAddress) {
            return new ActorRefCodec(pathParser, new RefCodec.RefProvider() {
                @Override
                public UniqueAddress getLocalAddress() {
                    return localAddress;
                }

                @Override
                public ActorRef resolveLocalRef(ActorPath path, int uid) {
                    return new StubActorRef(
                            new ActorPath(path.system(), Optional.empty(), path.names()),
                            localAddress.incarnation(),
                            uid);
                }

                @Override
                public ActorRef createRemoteRef(ActorPath path, long incarnation, int uid) {
                    return new StubActorRef(path, incarnation, uid);
                }
            });
        }
    }

    @Nested
    @Step(number = 4, title = "Connect on demand")
    class OutboundConnections {
        @Test
        void usesOneConnectionPerAddress() {
            assertThat(sendFrame(remoteSystem))
                    .as("sendFrame returns true if the connection accepts the frame")
                    .isTrue();
            sendFrame(UniqueAddress.ofAnyIncarnation(REMOTE_ADDRESS));
            sendFrame(new UniqueAddress(LOCAL_ADDRESS, 2));

            assertThat(outboundConnections)
                    .extracting(connection -> connection.sentFrames.size())
                    .as("Two connections to one address could reorder messages")
                    .containsExactly(2, 1);
        }

        @Test
        void dropsAFrameWhenTheConnectionIsFull() {
            sendFrame(remoteSystem);
            outboundConnections.get(0).full = true;

            assertThat(sendFrame(remoteSystem))
                    .as("Rule 21: sendFrame returns false for a dropped frame")
                    .isFalse();
            assertThat(outboundConnections)
                    .as("Rule 21: a full connection is still open, so do not reconnect")
                    .hasSize(1);
        }

        @Test
        void reconnectsOnTheNextSendAfterAClose() {
            sendFrame(remoteSystem);
            assertThat(associations.onConnectionClosed(outboundConnections.get(0)))
                    .as("onConnectionClosed returns the address that lost its wildcard route")
                    .containsExactly(REMOTE_ADDRESS);
            assertThat(outboundConnections)
                    .as("Do not reconnect until there is a frame to send")
                    .hasSize(1);
            sendFrame(remoteSystem);

            assertThat(outboundConnections)
                    .as("Rule 21: remove the closed connection's route, so that the next send reconnects")
                    .hasSize(2);
            assertThat(associations.onConnectionClosed(outboundConnections.get(0)))
                    .as("The connection has already been removed")
                    .isEmpty();
        }

        @Test
        void neverConnectsToAPeerThatDoesNotListen() {
            assertThat(sendFrame(new UniqueAddress(new Address("caller-3f", 0), 9)))
                    .as("With no route to a peer that is not connectable, the frame is dropped")
                    .isFalse();
            assertThat(outboundConnections)
                    .as("Never connect to a peer that is not connectable")
                    .isEmpty();
        }

        @Test
        void offersTheFirstFrameOnceToANewConnection() {
            onConnect = connection -> connection.full = true;
            byte[] frame = {1, 2, 3};

            assertThat(associations.sendFrame(remoteSystem, frame))
                    .as("Rule 21: the new connection dropped the frame")
                    .isFalse();
            assertThat(connectedAddresses)
                    .as("Connect once, to the peer's address")
                    .containsExactly(REMOTE_ADDRESS);
            assertThat(outboundConnections.getFirst().sentFrames)
                    .as("Rule 21: offer the frame once, unchanged")
                    .containsExactly(frame);
            sendFrame(new UniqueAddress(REMOTE_ADDRESS, 2));
            assertThat(outboundConnections)
                    .as("The connection is the wildcard route, although it dropped a frame")
                    .hasSize(1);
        }

        @Test
        void keepsTheRoutesOfSimilarAddressesSeparate() {
            SimilarIds.PairCheck<Address> check = (first, second) -> {
                outboundConnections.clear();
                for (Address address : List.of(first, second, first)) {
                    sendFrame(new UniqueAddress(SimilarIds.copyOf(address), 1));
                }
                assertThat(outboundConnections)
                        .as("Exactly the equal addresses share a connection")
                        .hasSize(2);
                assertThat(associations.onConnectionClosed(new RecordingConnection()))
                        .as("An unknown connection has no route")
                        .isEmpty();

                assertThat(associations.onConnectionClosed(outboundConnections.get(0)))
                        .as("Only the first address lost its route")
                        .containsExactly(first);
                assertThat(associations.onConnectionClosed(outboundConnections.get(1)))
                        .as("Only the second address lost its route")
                        .containsExactly(second);
            };
            SimilarIds.checkStringPairs(host -> new Address(host, 7077), check);
            SimilarIds.checkNumberPairs(port -> new Address("there", port), check);
        }
    }

    @Nested
    @Step(number = 5, title = "Reply on the inbound connection")
    class InboundConnections {
        private final RecordingConnection older = new RecordingConnection();
        private final RecordingConnection newer = new RecordingConnection();
        private final UniqueAddress restartedSystem = new UniqueAddress(REMOTE_ADDRESS, 2);

        @Test
        void repliesOnTheInboundConnection() {
            associations.onFrameReceived(older, remoteSystem);
            sendFrame(remoteSystem);
            sendFrame(UniqueAddress.ofAnyIncarnation(REMOTE_ADDRESS));

            assertThat(outboundConnections)
                    .as("Rule 22: the peer may be behind a firewall")
                    .isEmpty();
            assertThat(older.sentFrames)
                    .as("Rule 22: the inbound connection is the route for the peer and the wildcard route")
                    .hasSize(2);
            assertThat(associations.onConnectionClosed(older))
                    .as("The address that lost its wildcard route is returned once")
                    .containsExactly(REMOTE_ADDRESS);
        }

        @Test
        void prefersTheNewestConnection() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onFrameReceived(newer, remoteSystem);
            associations.onFrameReceived(older, remoteSystem);
            sendFrame(remoteSystem);
            assertThat(newer.sentFrames)
                    .as("Rule 22: the peer has reconnected, so use the newer connection")
                    .hasSize(1);

            assertThat(associations.onConnectionClosed(older))
                    .as("A newer connection has replaced this route, so the address is still reachable")
                    .isEmpty();
            sendFrame(remoteSystem);
            assertThat(newer.sentFrames)
                    .as("Closing the older connection must not remove the newer route")
                    .hasSize(2);
        }

        @Test
        void restoresAMissingRouteFromAnOpenConnection() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onFrameReceived(newer, remoteSystem);
            associations.onConnectionClosed(newer);
            associations.onFrameReceived(older, remoteSystem);
            sendFrame(remoteSystem);

            assertThat(older.sentFrames)
                    .as("A frame on a known connection fills a missing route")
                    .hasSize(1);
        }

        @Test
        void distinguishesTwoIncarnationsAtOneAddress() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onFrameReceived(newer, new UniqueAddress(REMOTE_ADDRESS, 2));
            sendFrame(remoteSystem);

            assertThat(older.sentFrames)
                    .as("The route for this incarnation takes precedence over the wildcard route")
                    .hasSize(1);
        }

        @Test
        void routesBothAliasesOfAPeerToOneConnection() {
            Address alias = new Address("10.0.0.7", REMOTE_ADDRESS.port());
            sendFrame(UniqueAddress.ofAnyIncarnation(alias));
            associations.onFrameReceived(outboundConnections.get(0), remoteSystem);
            sendFrame(remoteSystem);

            assertThat(outboundConnections)
                    .as("A frame on the connection to an alias fills the missing routes of its peer")
                    .hasSize(1);
            assertThat(associations.onConnectionClosed(outboundConnections.get(0)))
                    .as("Both addresses lost their wildcard route")
                    .containsExactlyInAnyOrder(alias, REMOTE_ADDRESS);
        }

        @Test
        void removesAllStateOfAClosedConnection() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onConnectionClosed(older);
            associations.onFrameReceived(newer, remoteSystem);
            associations.onFrameReceived(older, remoteSystem);
            sendFrame(remoteSystem);

            assertThat(older.sentFrames)
                    .as("onConnectionClosed must remove the connection itself, or every connection leaks an entry")
                    .hasSize(1);
        }

        @Test
        void neitherBlocksNorLoadsAClassByName() {
            DesignRules.of(
                            ActorPathParser.class,
                            BinaryEnvelopeCodec.class,
                            ActorRefCodec.class,
                            AssociationRegistry.class)
                    .forbidDependenciesOnOtherExercises()
                    .forbidBlockingCalls()
                    .forbidCalls(
                            "Rule 19: loading a class named by network input allows remote code execution.",
                            "java\\.lang\\.(Class\\.forName|ClassLoader\\.loadClass)"
                                    + "|java\\.io\\.ObjectInputStream\\..+");
        }

        @Test
        void repliesToAPeerThatDoesNotListen() {
            UniqueAddress caller = new UniqueAddress(new Address("caller-3f", 0), 9);
            associations.onFrameReceived(older, caller);

            assertSentOn(older, caller, "Rule 22: a peer that is not connectable is reachable on its own connection");
            assertSentOn(older, toWildcard(caller), "Rule 22: the inbound connection is also the wildcard route");
            assertThat(associations.onConnectionClosed(older))
                    .as("An address with port 0 can lose its route too")
                    .containsExactly(caller.address());
        }

        @Test
        void replacesAnOutboundConnectionWithANewInboundOne() {
            sendFrame(remoteSystem);
            RecordingConnection outbound = outboundConnections.getFirst();
            associations.onFrameReceived(newer, remoteSystem);
            associations.onFrameReceived(outbound, remoteSystem);

            assertSentOn(
                    newer,
                    remoteSystem,
                    "Rule 22: a connection that this registry opened is known, so it replaces no route");
            assertSentOn(newer, toWildcard(remoteSystem), "Rule 22: a new connection also replaces the wildcard route");
            assertThat(associations.onConnectionClosed(outbound))
                    .as("The wildcard route has moved to a newer connection")
                    .isEmpty();
        }

        @Test
        void storesAnOutboundConnectionOnlyAsTheWildcardRoute() {
            sendFrame(remoteSystem);
            sendFrame(remoteSystem);
            associations.onFrameReceived(newer, restartedSystem);

            assertSentOn(
                    newer,
                    remoteSystem,
                    "sendFrame stores no route for an incarnation, so the new wildcard route applies");
        }

        @Test
        void fillsEachMissingRouteSeparately() {
            sendFrame(remoteSystem);
            RecordingConnection outbound = outboundConnections.getFirst();
            associations.onFrameReceived(newer, restartedSystem);
            associations.onFrameReceived(outbound, remoteSystem);
            assertSentOn(outbound, remoteSystem, "A known connection fills the missing route for its peer");
            assertSentOn(newer, toWildcard(remoteSystem), "A known connection does not replace the wildcard route");

            assertThat(associations.onConnectionClosed(newer))
                    .as("The wildcard route was removed, although a route for one incarnation remains")
                    .containsExactly(REMOTE_ADDRESS);
            assertSentOn(outbound, remoteSystem, "Closing one connection keeps the routes of another");
            associations.onFrameReceived(outbound, remoteSystem);
            assertSentOn(outbound, toWildcard(remoteSystem), "A known connection fills the missing wildcard route");
        }

        @Test
        void returnsNoAddressForTheRouteOfOneIncarnation() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onFrameReceived(newer, restartedSystem);
            older.full = true;
            assertSentOn(older, remoteSystem, "Rule 21: a dropped frame is not offered to a second connection");

            assertThat(associations.onConnectionClosed(older))
                    .as("Only the address of a removed wildcard route is returned")
                    .isEmpty();
            assertSentOn(newer, remoteSystem, "With no route for the incarnation, the wildcard route applies");
        }

        @Test
        void connectsInsteadOfUsingAReplacedConnection() {
            associations.onFrameReceived(older, remoteSystem);
            associations.onFrameReceived(newer, remoteSystem);
            assertThat(associations.onConnectionClosed(newer))
                    .as("The wildcard route was removed")
                    .containsExactly(REMOTE_ADDRESS);
            sendFrame(remoteSystem);
            assertThat(outboundConnections)
                    .as("Rule 21: both routes were removed, so the next send reconnects")
                    .hasSize(1);
            associations.onFrameReceived(older, remoteSystem);

            assertSentOn(
                    outboundConnections.getFirst(),
                    toWildcard(remoteSystem),
                    "A connection stays known until it closes, even with no route");
        }

        @Test
        void usesOnlyOpenConnectionsForAnyCallSequence() {
            List<UniqueAddress> peers = List.of(remoteSystem, restartedSystem, new UniqueAddress(LOCAL_ADDRESS, 1));
            CallSequence.checkRandomSequences(100, 30, calls -> {
                Associations registry = new AssociationRegistry(RemotingTest.this::openConnection);
                Map<RecordingConnection, UniqueAddress> open = new LinkedHashMap<>();
                List<Integer> indexes = List.of(0, 1, 2);
                Function<UniqueAddress, RecordingConnection> send = peer -> {
                    onConnect = connection -> open.put(connection, peer);
                    byte[] frame = new byte[1];
                    registry.sendFrame(peer, frame);
                    List<RecordingConnection> used = open.keySet().stream()
                            .filter(connection -> connection.sentFrames.contains(frame))
                            .toList();
                    assertThat(used.stream()
                                    .map(connection -> open.get(connection).address()))
                            .as("Rule 21: a frame is offered to one open connection, to the peer's address")
                            .containsExactly(peer.address());
                    return used.getFirst();
                };
                calls.addCommand(
                        "sendFrame(%s)",
                        peers, peer -> {
                            var _ = send.apply(peer);
                        });
                calls.addCommand(
                        "onFrameReceived(a new connection, %s)",
                        peers, peer -> {
                            RecordingConnection connection = new RecordingConnection();
                            open.put(connection, peer);
                            registry.onFrameReceived(connection, SimilarIds.copyOf(peer));
                            assertThat(List.of(send.apply(peer), send.apply(toWildcard(peer))))
                                    .as("Rule 22: a new connection replaces both routes")
                                    .containsOnly(connection);
                        });
                calls.addCommand(
                                "onFrameReceived(the open connection at index %s, its peer)",
                                indexes, index -> {
                                    RecordingConnection connection =
                                            List.copyOf(open.keySet()).get(index);
                                    UniqueAddress wildcard = toWildcard(open.get(connection));
                                    RecordingConnection previous = send.apply(wildcard);
                                    open.replaceAll((_, peer) ->
                                            peer.equals(wildcard) ? new UniqueAddress(peer.address(), 1) : peer);
                                    registry.onFrameReceived(connection, open.get(connection));
                                    assertThat(send.apply(wildcard))
                                            .as("Rule 22: a known connection replaces no route")
                                            .isSameAs(previous);
                                })
                        .onlyIfArgument(index -> index < open.size());
                calls.addCommand(
                                "onConnectionClosed(the open connection at index %s)",
                                indexes, index -> {
                                    RecordingConnection connection =
                                            List.copyOf(open.keySet()).get(index);
                                    open.remove(connection);
                                    registry.onConnectionClosed(connection);
                                    Reachability.of(registry)
                                            .assertReleased("Remove a closed connection from every map", connection);
                                })
                        .onlyIfArgument(index -> index < open.size());
                calls.addFinalCheck("After every connection has closed, no peer is retained", _ -> {
                    open.keySet().forEach(registry::onConnectionClosed);
                    Reachability.of(registry)
                            .assertNoneMatch("Remove the routes of a closed connection", Address.class::isInstance);
                });
            });
        }

        @Test
        void keepsTheRouteOfEveryIncarnationAfterADroppedFrame() {
            // The first has the hash code of incarnation 1, and its low 32 bits are those of the wildcard.
            for (long incarnation : List.of(1L << 32, (1L << 32) + 1, Long.MAX_VALUE)) {
                UniqueAddress peer = new UniqueAddress(REMOTE_ADDRESS, incarnation);
                associations.onFrameReceived(older, peer);
                associations.onFrameReceived(newer, remoteSystem);
                for (boolean full : List.of(true, false)) {
                    older.full = full;
                    newer.full = full;
                    assertSentOn(older, peer, "Incarnation " + incarnation + " keeps its own route");
                    assertSentOn(newer, toWildcard(peer), "A full connection stays the wildcard route");
                }

                assertThat(associations.onConnectionClosed(older))
                        .as("Incarnation %d is not the wildcard", incarnation)
                        .isEmpty();
                associations.onConnectionClosed(newer);
            }
        }

        @Test
        void keepsNoStateOfAPeerThatDoesNotListen() {
            Reachability.of(associations).assertNoGrowth("Keep nothing for a peer that has no connection", number -> {
                UniqueAddress caller = new UniqueAddress(new Address("caller-" + number, 0), 9);
                RecordingConnection connection = new RecordingConnection();
                sendFrame(caller);
                associations.onFrameReceived(connection, caller);
                assertThat(associations.sendFrame(caller, new byte[0]))
                        .as("Rule 22: after a dropped frame, the peer is reachable on the connection that it opens")
                        .isTrue();
                associations.onConnectionClosed(connection);

                assertThat(sendFrame(caller) || !connectedAddresses.isEmpty())
                        .as("The connection has closed, and the peer is not connectable, so the frame is dropped")
                        .isFalse();
            });
        }

        @Test
        void treatsOnlyIncarnationZeroAsTheWildcard() {
            for (long incarnation : List.of(-1L, Long.MIN_VALUE, 1L << 32, Long.MAX_VALUE)) {
                RecordingConnection connection = new RecordingConnection();
                associations.onFrameReceived(connection, new UniqueAddress(REMOTE_ADDRESS, incarnation));

                assertThat(associations.onConnectionClosed(connection))
                        .as("One wildcard route was removed: the route for incarnation %d is not one", incarnation)
                        .containsExactly(REMOTE_ADDRESS);
            }
        }

        private void assertSentOn(RecordingConnection expected, UniqueAddress peer, String description) {
            byte[] frame = new byte[1];
            boolean isAccepted = associations.sendFrame(peer, frame);

            assertThat(Stream.concat(Stream.of(older, newer), outboundConnections.stream())
                            .filter(connection -> connection.sentFrames.contains(frame))
                            .map(this::describeConnection))
                    .as(description)
                    .containsExactly(describeConnection(expected));
            assertThat(isAccepted)
                    .as("sendFrame returns whether the connection accepted the frame")
                    .isEqualTo(!expected.full);
        }

        private String describeConnection(RecordingConnection connection) {
            return outboundConnections.contains(connection)
                    ? "outbound connection " + (outboundConnections.indexOf(connection) + 1)
                    : "the " + (connection.equals(older) ? "older" : "newer") + " inbound connection";
        }

        private static UniqueAddress toWildcard(UniqueAddress peer) {
            return UniqueAddress.ofAnyIncarnation(peer.address());
        }
    }

    private boolean sendFrame(UniqueAddress peer) {
        return associations.sendFrame(peer, new byte[1]);
    }

    private Connection openConnection(Address address) {
        RecordingConnection connection = new RecordingConnection();
        connectedAddresses.add(address);
        outboundConnections.add(connection);
        onConnect.accept(connection);
        return connection;
    }

    private static void assertRejected(String description, String messagePart, Executable call) {
        assertThat(assertThrows(description, IllegalArgumentException.class, call))
                .as("%s. The exception's message must identify the input", description)
                .hasMessageContaining(messagePart);
    }

    private static void assertStateless(Object codec, ThrowingConsumer<Integer> call) {
        String description = "Threads share this object, so keep the state of a call in local variables";
        Reachability reachability = Reachability.of(codec);
        reachability.assertNoGrowth(description, call);
        reachability.assertNoneMatch(
                description,
                reachable -> Stream.of(
                                Matcher.class,
                                Closeable.class,
                                ByteBuffer.class,
                                StringBuilder.class,
                                ActorPath.class,
                                RemoteEnvelope.class)
                        .anyMatch(type -> type.isInstance(reachable)));
    }
}
