import type { FaultBarrier } from "./fault-barrier.ts";
import { assertOption } from "./options.ts";

/** What listens to one document. */
interface Attachment {
  free(): void;
}

/** The documents that are listened to, each once however often it is attached. */
export class Documents {
  readonly #attached = new Map<Document, { attachment?: Attachment; references: Set<object> }>();
  readonly #barrier: FaultBarrier;
  readonly #listen: (document: Document) => Attachment;

  constructor(barrier: FaultBarrier, listen: (document: Document) => Attachment) {
    this.#barrier = barrier;
    this.#listen = listen;
  }

  /** Listens to the document, and returns the function that undoes this call. */
  attach(document: Document): () => void {
    assertOption(
      document?.defaultView,
      "attach needs the document of a same-origin frame that is in the page",
    );
    // A frame's first page takes over the window of its blank document, listeners and all.
    for (const other of this.#attached.keys()) if (!other.defaultView) this.#detach(other);

    const entry = this.#attached.get(document) ?? {
      attachment: this.#barrier.run(() => this.#listen(document)),
      references: new Set(),
    };
    this.#attached.set(document, entry);
    const release = () => {
      if (entry.references.delete(release) && entry.references.size === 0) this.#detach(document);
    };
    entry.references.add(release);
    return release;
  }

  /** Stops listening to all of them. */
  clear(): void {
    for (const document of this.#attached.keys()) this.#detach(document);
  }

  #detach(document: Document): void {
    const entry = this.#attached.get(document);
    this.#attached.delete(document);
    entry?.references.clear();
    this.#barrier.run(() => entry?.attachment?.free());
  }
}
