import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import "./styles/ui.css";
import "./styles/layout.css";
import "./styles/ask.css";
import "./styles/program.css";
import "./styles/data.css";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
