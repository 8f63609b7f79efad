import { useState } from "react";
import { createRoot } from "react-dom/client";
import { useStepline } from "stepline/react";
import { Answer, AnswerMap, Cards, SteplineProvider } from "stepline/ui";
import "stepline/ui.css";

/** The app's own buttons can run a written program, which needs no model. */
const WALK = `HOUSES=GUESTHOUSES(near="Shibuya Crossing")
WAY=ROUTE(from="Shibuya Crossing", to=HOUSES[0], mode="walk")
STEPS=DIRECTIONS(route=WAY)`;

function App() {
  const stepline = useStepline({ url: "/stepline" });
  const [question, setQuestion] = useState("Guesthouses in Shibuya for 2 people");
  return (
    <SteplineProvider stepline={stepline}>
      <form action={() => void stepline.ask(question)}>
        <input
          id="question"
          aria-label="Question"
          value={question}
          onChange={({ target }) => setQuestion(target.value)}
        />
        <button type="submit">Ask</button>
      </form>
      <button type="button" onClick={() => stepline.run(WALK)}>
        Walk from the crossing to Dogenzaka House
      </button>
      <Answer withoutList />
      <AnswerMap height={360} />
      <Cards />
    </SteplineProvider>
  );
}

createRoot(/** @type {HTMLElement} */ (document.getElementById("root"))).render(<App />);
