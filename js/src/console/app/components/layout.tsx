import type { ComponentChildren } from "preact";
import { useContext, useEffect, useId, useRef } from "preact/hooks";
import { toQueryString } from "../api.ts";
import { formatDateTime } from "../format.ts";
import { type Query, RefreshContext } from "../hooks.ts";

/** What every view takes. */
export interface ViewProps {
  /** The query part of the hash. */
  parameters: URLSearchParams;
}

/** A colour of the palette. */
export type Tone = "accent" | "good" | "warning" | "bad" | "neutral";

interface TitledProps {
  title: string;
  description?: ComponentChildren;
  children?: ComponentChildren;
}

/** A view's heading and controls. It takes the focus, so that keyboards and screen readers start from the new view. */
export function Heading({ title, description, children }: TitledProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · stillyou console`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);
  return (
    <div class="heading">
      <div>
        <h1 ref={heading} tabIndex={-1}>
          <bdi>{title}</bdi>
        </h1>
        {description && <p class="muted">{description}</p>}
      </div>
      {children}
    </div>
  );
}

/** A titled section. */
export function Card({ title, description, children }: TitledProps) {
  const titleId = useId();
  return (
    <section class="card" aria-labelledby={titleId}>
      <header>
        <h2 id={titleId}>{title}</h2>
        {description && <p class="muted">{description}</p>}
      </header>
      {children}
    </section>
  );
}

/** A short coloured label. */
export function Tag({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <span class="tag" data-tone={tone}>
      {children}
    </span>
  );
}

/** Says why there is nothing to show. */
export function EmptyState({ title, children }: TitledProps) {
  return (
    <div class="placeholder">
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

/** Renders the data of `query`, or its loading or error state. */
export function QueryResult<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children: (data: Data) => ComponentChildren;
}) {
  const { refresh } = useContext(RefreshContext);
  if (query.data) return <>{children(query.data)}</>;
  if (!query.error) {
    return (
      <div class="placeholder loading" role="status">
        Loading…
      </div>
    );
  }
  return (
    <div class="placeholder" role="alert">
      <strong>This could not be loaded</strong>
      <p class="muted">{query.error.message}</p>
      <button type="button" onClick={() => refresh()}>
        Try again
      </button>
    </div>
  );
}

/** Links that each select one value of the hash's parameter `name`. */
export function FilterLinks(props: {
  label: string;
  view: string;
  name: string;
  value: string;
  options: [value: string, label: string][];
}) {
  return (
    <nav class="segments" aria-label={props.label}>
      {props.options.map(([value, label]) => (
        <a
          key={value}
          href={`#${props.view}${toQueryString({ [props.name]: value })}`}
          aria-current={value === props.value}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}

/** The hash of a user's view. */
export const getUserHash = (userId: string) => `#user${toQueryString({ id: userId })}`;

/** A user's id, linked to their view. `bdi` keeps the id's text direction from affecting its neighbours. */
export function UserLink({ userId }: { userId: string }) {
  return (
    <a class="user-link" href={getUserHash(userId)}>
      <bdi>{userId}</bdi>
    </a>
  );
}

/** A time in the operator's time zone, or a dash for null. */
export function Time({ value }: { value: string | null }) {
  if (!value) return <>–</>;
  return (
    <time dateTime={value} title={value}>
      {formatDateTime(value)}
    </time>
  );
}
