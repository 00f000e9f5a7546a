package workbook.cli.files;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.dataformat.toml.TomlMapper;
import workbook.kit.InvalidInputException;

/**
 * Binds TOML to records, whose components must have reference types. A key is required unless its component is a
 * {@code List} or an {@code Optional}. An {@link InvalidInputException} names the file, the entry and the key.
 */
public final class Toml {
    private static final TomlMapper MAPPER = TomlMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .withCoercionConfigDefaults(config -> List.of(CoercionInputShape.values())
                    .forEach(shape -> config.setCoercion(shape, CoercionAction.Fail)))
            .withConfigOverride(
                    List.class, override -> override.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
            .build();

    private Toml() {}

    public static <T> T readFile(Path root, Path file, Class<T> type) {
        String location = FileOperations.toRelativePath(root, file);
        if (!Files.isRegularFile(file)) {
            throw new InvalidInputException(location + " is missing");
        }
        return parse(location, FileOperations.readText(file), type);
    }

    public static <T> T parse(String location, String text, Class<T> type) {
        JsonNode tree;
        try {
            tree = MAPPER.readTree(text);
        } catch (JacksonException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            throw new InvalidInputException(location + line + ": " + e.getOriginalMessage(), e);
        }
        try {
            // The first pass allows missing keys, so that a misspelled key is reported as unknown.
            MAPPER.treeToValue(tree, type);
            return MAPPER.readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                    .readValue(tree);
        } catch (JacksonException e) {
            throw new InvalidInputException(location + formatBindingError(tree, e), e);
        }
    }

    /** Returns {@code text} as a TOML basic string, which has the syntax of a JSON string. */
    public static String quoteString(String text) {
        return MAPPER.getNodeFactory().stringNode(text).toString();
    }

    /** Returns {@code file} without comments, and with each array named {@code key} truncated to {@code maxSize}. */
    public static String formatWithTruncatedLists(Path root, Path file, String key, int maxSize) {
        JsonNode tree = readFile(root, file, JsonNode.class);
        for (JsonNode list : tree.findValues(key)) {
            while (list instanceof ArrayNode array && array.size() > maxSize) {
                array.remove(maxSize);
            }
        }
        return MAPPER.writeValueAsString(tree);
    }

    private static String formatBindingError(JsonNode tree, JacksonException error) {
        StringBuilder entry = new StringBuilder();
        String key = "";
        JsonNode node = tree;
        for (JacksonException.Reference reference : error.getPath()) {
            if (reference.getPropertyName() != null) {
                key = reference.getPropertyName();
                node = node.path(key);
            } else {
                node = node.path(reference.getIndex());
                entry.append(", " + key + " " + node.path("id").asString("number " + (reference.getIndex() + 1)));
            }
        }
        boolean isMissing = node.isMissingNode();
        return entry + ": "
                + switch (error) {
                    case UnrecognizedPropertyException e ->
                        "unknown key '" + key + "'; expected one of " + e.getKnownPropertyIds();
                    case MismatchedInputException _ when isMissing -> "'" + key + "' is missing";
                    case MismatchedInputException e
                    when e.getTargetType() != null -> "'" + key + "' must be " + describeType(e.getTargetType());
                    default -> "'" + key + "' is invalid: " + error.getOriginalMessage();
                };
    }

    private static String describeType(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "Integer" -> "an integer";
            case "Boolean" -> "true or false";
            case "String" -> "a string";
            default -> List.class.isAssignableFrom(type) ? "an array" : "a table";
        };
    }
}
