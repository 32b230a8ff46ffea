import type { ReactNode } from "react";
import { Brand } from "./brand.tsx";
import { Title } from "./text.tsx";

/** The frame of the short screens before the tour. */
export function Entry({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="entry">
      <header>
        <Brand />
      </header>
      <main className="card">
        <Title>{title}</Title>
        {children}
      </main>
    </div>
  );
}
