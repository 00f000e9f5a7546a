package workbook.actors;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import workbook.actors.api.Actor;
import workbook.actors.api.ActorContext;
import workbook.actors.api.Props;

/** Reports an actor's calls to its {@link ActorContext}. */
final class ContextSpy extends Actor {
    private ContextSpy() {}

    /** Returns props for the same actor. {@code onCall} receives the method name and arguments of each call. */
    static Props wrapProps(Props props, BiConsumer<String, List<Object>> onCall) {
        return Props.of(() -> {
            ActorContext context = new ContextSpy().context();
            InvocationHandler handler = (_, method, arguments) -> {
                onCall.accept(method.getName(), arguments == null ? List.of() : Arrays.asList(arguments));
                try {
                    return method.invoke(context, arguments);
                } catch (InvocationTargetException e) {
                    throw e.getTargetException();
                }
            };
            return props.newActor((ActorContext) Proxy.newProxyInstance(
                    ActorContext.class.getClassLoader(), new Class<?>[] {ActorContext.class}, handler));
        });
    }

    @Override
    public void receive(Object message) {
        unhandled(message);
    }
}
