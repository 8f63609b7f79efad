/** A parameter is also a step's argument, so its name is as limited as theirs. */
export const PARAMETER_NAME = /^[A-Za-z_]\w{0,63}$/;

export const RESERVED_NAME =
  /^(only_if|gps|now|question|previous|true|false|none|null|if|else|in|is|not|and|x?or|len|__.*)$/i;
