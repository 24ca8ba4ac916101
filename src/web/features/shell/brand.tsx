import type { ReactNode } from 'react';
import logo from './logo.svg';

export function Brand(): ReactNode {
  return (
    <>
      <img src={logo} alt="" width={22} height={22} /> kgfuse
    </>
  );
}
